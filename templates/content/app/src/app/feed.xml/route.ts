import { publishedPosts } from "@/lib/content/entries";
import { atomFeed } from "@/lib/content/feed";
import { appUrl } from "@/lib/env";
import { project } from "@/lib/project";

// Answered on request, or it would keep the APP_URL of the build.
export const dynamic = "force-dynamic";

export function GET(): Response {
  return new Response(atomFeed({ title: project.title, url: appUrl() }, publishedPosts()), {
    headers: { "Content-Type": "application/atom+xml; charset=utf-8" },
  });
}
