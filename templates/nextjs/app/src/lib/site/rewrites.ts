import type { NextConfig } from "next";

const files = {
  "/api/health": "/site-files/health",
  "/robots.txt": "/site-files/robots",
  "/sitemap.xml": "/site-files/sitemap",
  "/social-preview.png": "/site-files/social-preview",
};
const drafts = { "/terms": "/legal-drafts/terms", "/privacy": "/legal-drafts/privacy" };

/** The addresses that the app answers until it has a page, a route or a public file of its own there. */
export const defaultPaths = Object.keys({ ...files, ...drafts });

const rewritesOf = (paths: Record<string, string>) =>
  Object.entries(paths).map(([source, destination]) => ({ source, destination }));

/**
 * These are rewrites because two routes for one address fail the build, whereas Next tries the
 * app's own files before a rewrite. A draft also gives way to a dynamic route, such as [slug].
 */
export function withSiteDefaults(config: NextConfig): NextConfig {
  return {
    ...config,
    async rewrites() {
      const given = (await config.rewrites?.()) ?? [];
      const own = Array.isArray(given) ? { afterFiles: given } : given;
      return {
        ...own,
        afterFiles: [...(own.afterFiles ?? []), ...rewritesOf(files)],
        fallback: [...(own.fallback ?? []), ...rewritesOf(drafts)],
      };
    },
  };
}
