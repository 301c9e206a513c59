import type { Metadata, ResolvingMetadata } from "next";
import { project } from "@/lib/project";
import { withSocialPreview } from "@/lib/site/metadata";

type Page = { title: string; description: string; href: string; date?: string };

export function contentMetadata(
  { title, description, href, date }: Page,
  parent: ResolvingMetadata,
): Promise<Metadata> {
  return withSocialPreview(parent, {
    title,
    description,
    alternates: { canonical: href, types: { "application/atom+xml": "/feed.xml" } },
    openGraph: {
      title,
      description,
      siteName: project.title,
      ...(date ? { type: "article", publishedTime: date } : { type: "website" }),
    },
  });
}
