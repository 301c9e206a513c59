import type { Metadata } from "next";
import { project } from "@/lib/project";

type Page = { title: string; description: string; href: string; date?: string };

/** Its addresses are relative. `withSocialPreview` makes them absolute. */
export function contentMetadata({ title, description, href, date }: Page): Metadata {
  return {
    title,
    description,
    alternates: { canonical: href, types: { "application/atom+xml": "/feed.xml" } },
    openGraph: {
      title,
      description,
      siteName: project.title,
      ...(date ? { type: "article", publishedTime: date } : { type: "website" }),
    },
  };
}
