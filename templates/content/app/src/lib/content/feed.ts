import type { Post } from "./entries";

const NEWEST = 50;

/** An Atom feed of the newest posts. Every value is marked and escaped as text, never as HTML. */
export function atomFeed(site: { title: string; url: string }, posts: Post[]): string {
  const listed = posts.slice(0, NEWEST);
  const changed = (post: Post) => post.updated ?? post.date;
  const entries = listed.map(
    (post) => `
  <entry>
    <id>${xml(site.url + post.href)}</id>
    <link href="${xml(site.url + post.href)}"/>
    <title type="text">${xml(post.title)}</title>
    <summary type="text">${xml(post.description)}</summary>
    <author><name>${xml(post.author ?? site.title)}</name></author>
    <published>${instant(post.date)}</published>
    <updated>${instant(changed(post))}</updated>
  </entry>`,
  );
  return `<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>${xml(site.url)}/blog</id>
  <link href="${xml(site.url)}/blog"/>
  <link rel="self" type="application/atom+xml" href="${xml(site.url)}/feed.xml"/>
  <title type="text">${xml(site.title)}</title>
  <author><name>${xml(site.title)}</name></author>
  <updated>${instant(listed.map(changed).sort().at(-1) ?? "1970-01-01")}</updated>${entries.join("")}
</feed>
`;
}

// Noon is the same day in nearly every time zone. Midnight is the day before in the Americas.
const instant = (day: string) => `${day}T12:00:00Z`;

function xml(text: string): string {
  return (
    text
      // XML cannot hold these even when escaped, and one of them would void the whole feed.
      .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "")
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;")
      .replaceAll('"', "&quot;")
  );
}
