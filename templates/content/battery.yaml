format: 1
name: content
version: 1.2.0
summary: Docs and a blog from MDX files, with a sitemap and a feed
description: >-
  Serves the MDX files in content/ as docs, with a sidebar, and as a blog, with an Atom feed and entries in the sitemap.
  It needs no database. Bad frontmatter stops the build with the file's name, drafts stay off the site, and a test
  finds broken internal links. Three read-only agents review a page's writing, its sources and its structure for search.
category: features
order: 55
provides: [content]
requires: [guard]
minimum: {nextjs: 1.3.0, shadcn: 1.1.0}
detect:
  dependencies: ["@next/mdx", next-mdx-remote, next-mdx-remote-client, fumadocs-core, nextra, contentlayer, contentlayer2, velite]
shared: [docs/onboard.md]
when:
  layer/docs: .App
  layer/dot_claude/guard/content.json: .App
app:
  requires: [nextjs, scripts, ui, design]
  seed: [content]
  slots:
    styles: [{from: ../styles/prose.css, order: 40}]
    sitemapPages: [{import: publishedPages, from: "@/lib/content/entries"}]
    nav:
      - {label: Docs, href: /docs, area: site, order: 60}
      - {label: Blog, href: /blog, area: site, order: 61}
