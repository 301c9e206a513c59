import type { MetadataRoute } from "next";
import { publishedDocs, publishedPosts } from "@/lib/content/entries";
import { appUrl } from "@/lib/env";
import { navLinks } from "@/lib/nav";

// Answered on request, or it would keep the APP_URL of the build.
export const dynamic = "force-dynamic";

/** Add your own public pages here. Those of content/ and of the batteries are found below. */
const ownPages = ["/"];

export default function sitemap(): MetadataRoute.Sitemap {
  const changed = new Map<string, string | undefined>();
  for (const href of [...ownPages, ...navLinks("site").map((link) => link.href)]) {
    if (href.startsWith("/")) changed.set(href.replace(/[?#].*/, ""), undefined);
  }
  for (const doc of publishedDocs()) changed.set(doc.href, doc.updated);
  for (const post of publishedPosts()) changed.set(post.href, post.updated ?? post.date);
  return Array.from(changed, ([path, lastModified]) => ({ url: appUrl() + path, lastModified }));
}
