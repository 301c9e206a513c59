import { Rss } from "lucide-react";
import type { ResolvingMetadata } from "next";
import Link from "next/link";
import { Day } from "@/components/content/day";
import { PageHeader } from "@/components/page-header";
import { Button } from "@/components/ui/button";
import { publishedPosts } from "@/lib/content/entries";
import { contentMetadata } from "@/lib/content/metadata";
import { project } from "@/lib/project";
import { withSocialPreview } from "@/lib/site/metadata";

const page = { title: "Blog", description: `News and notes from ${project.title}.`, href: "/blog" };

export function generateMetadata(_: unknown, parent: ResolvingMetadata) {
  return withSocialPreview(parent, contentMetadata(page));
}

export default function BlogPage() {
  const posts = publishedPosts();
  return (
    <div className="page-container space-y-10 py-section">
      <PageHeader title={page.title} description={page.description}>
        <Button asChild variant="outline" size="sm">
          <a href="/feed.xml">
            <Rss />
            Feed
          </a>
        </Button>
      </PageHeader>
      {posts.length === 0 ? (
        <p className="text-muted-foreground">No posts yet. Follow the feed to get the first one.</p>
      ) : (
        <ul className="divide-y border-t">
          {posts.map(({ href, title, description, date }) => (
            <li
              key={href}
              className="grid items-baseline gap-2 py-8 md:grid-cols-[14rem_1fr] md:gap-10"
            >
              <p className="text-sm text-muted-foreground">
                <Day value={date} />
              </p>
              <div className="min-w-0 max-w-reading space-y-2 wrap-anywhere">
                <h2 className="font-heading text-heading">
                  <Link href={href} className="hover:text-primary">
                    {title}
                  </Link>
                </h2>
                <p className="text-muted-foreground">{description}</p>
              </div>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
