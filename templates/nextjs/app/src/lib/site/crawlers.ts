import "server-only";
import { sitemapPages } from "@/generated/sitemap-pages";
import { appUrl } from "@/lib/env";
import { navLinks } from "@/lib/nav";

export function robots(): Response {
  return new Response(
    `User-Agent: *\nAllow: /\nDisallow: /api/\n\nSitemap: ${appUrl()}/sitemap.xml\n`,
    { headers: { "Content-Type": "text/plain; charset=utf-8" } },
  );
}

/** Lists `ownPages`, the batteries' public links, and the pages that batteries serve. */
export function sitemap(ownPages: readonly string[]): Response {
  const changed = new Map<string, string | undefined>();
  for (const href of [...ownPages, ...navLinks("site").map((link) => link.href)]) {
    if (/^\/(?!\/)/.test(href)) changed.set(href.replace(/[?#].*/, ""), undefined);
  }
  for (const page of sitemapPages.flatMap((list) => list())) changed.set(page.path, page.changed);

  const urls = Array.from(changed, ([path, day]) => {
    // The URL parser has escaped every other character that XML reserves.
    const address = new URL(path, appUrl()).href.replaceAll("&", "&amp;");
    return `<url><loc>${address}</loc>${day ? `<lastmod>${day}</lastmod>` : ""}</url>\n`;
  });
  return new Response(
    '<?xml version="1.0" encoding="UTF-8"?>\n' +
      `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${urls.join("")}</urlset>\n`,
    { headers: { "Content-Type": "application/xml; charset=utf-8" } },
  );
}
