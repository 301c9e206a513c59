import type { MetadataRoute } from "next";
import { appUrl } from "@/lib/env";

// Answered on request, or it would keep the APP_URL of the build.
export const dynamic = "force-dynamic";

export default function robots(): MetadataRoute.Robots {
  return {
    rules: { userAgent: "*", allow: "/", disallow: "/api/" },
    sitemap: `${appUrl()}/sitemap.xml`,
  };
}
