// Serves /api/health, /robots.txt, /sitemap.xml and /social-preview.png, by the rewrites in
// src/lib/site/rewrites.ts. A route or a public file of your own at one of those takes its place.
import { robots, sitemap } from "@/lib/site/crawlers";
import { health } from "@/lib/site/health";

/** Add your public pages here: /terms and /privacy too, once they are no longer drafts. */
const ownPages = ["/"];

// Public: crawlers and monitors do not sign in.
export async function GET(_: Request, { params }: RouteContext<"/site-files/[name]">) {
  switch ((await params).name) {
    case "health":
      return health();
    case "robots":
      return robots();
    case "sitemap":
      return sitemap(ownPages);
    case "social-preview":
      return (await import("@/lib/site/social-preview")).socialPreview();
    default:
      return new Response("Not found", { status: 404 });
  }
}
