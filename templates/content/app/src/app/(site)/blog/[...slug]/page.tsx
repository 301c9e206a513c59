import { ArrowLeft } from "lucide-react";
import type { ResolvingMetadata } from "next";
import Link from "next/link";
import { notFound } from "next/navigation";
import { Article, compileAll } from "@/components/content/article";
import { findBySlug, publishedPosts, servedPosts } from "@/lib/content/entries";
import { contentMetadata } from "@/lib/content/metadata";
import { withSocialPreview } from "@/lib/site/metadata";

type Props = PageProps<"/blog/[...slug]">;

// Otherwise the server would render, and keep on disk, a 404 for every address that anyone tries.
export const dynamicParams = false;

export async function generateStaticParams() {
  await compileAll(servedPosts());
  return servedPosts().map(({ slug }) => ({ slug }));
}

async function postOf({ params }: Props) {
  return findBySlug(servedPosts(), (await params).slug) ?? notFound();
}

export async function generateMetadata(props: Props, parent: ResolvingMetadata) {
  return withSocialPreview(parent, contentMetadata(await postOf(props)));
}

export default async function PostPage(props: Props) {
  const post = await postOf(props);
  return (
    <div className="page-container flex flex-col gap-8 pt-8 pb-section lg:flex-row lg:gap-10 lg:pt-12">
      <div className="shrink-0 lg:w-56">
        <Link
          href="/blog"
          className="inline-flex items-center gap-2 py-2 text-sm text-muted-foreground hover:text-foreground"
        >
          <ArrowLeft className="size-4" />
          All posts
        </Link>
      </div>
      <Article entry={post} among={publishedPosts().toReversed()} />
    </div>
  );
}
