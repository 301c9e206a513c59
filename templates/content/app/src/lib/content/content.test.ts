import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { GET as feed } from "@/app/feed.xml/route";
import { mdxComponents } from "@/components/content/mdx";
import { publishedDocs, publishedPages, publishedPosts, servedDocs, servedPosts } from "./entries";
import { render } from "./render";
import { docSections, neighbours } from "./sections";
import { page, withFiles } from "./testing";

async function html(source: string | Uint8Array): Promise<string> {
  withFiles({ "content/docs/a.mdx": source });
  const pages = await Promise.all(publishedDocs().map((doc) => render(doc, mdxComponents)));
  return pages.map(({ content }) => renderToStaticMarkup(content)).join("");
}

describe("files", () => {
  const source = page("Größe", "order: 2", "## Größe\n\n```ts\nlet a;\nlet b;\n```");
  const windows = `\uFEFF${source.replaceAll("\n", "\r\n")}`;

  test.each([
    ["a byte order mark and CRLF", windows],
    ["UTF-16", Buffer.from(windows, "utf16le")],
  ])("one saved with %s gives the same page", async (_, saved) => {
    const plain = { markup: await html(source), docs: publishedDocs() };
    expect(plain.docs).toMatchObject([{ title: "Größe", order: 2, href: "/docs/a" }]);
    expect({ markup: await html(saved), docs: publishedDocs() }).toEqual(plain);
  });

  test("a title that looks like a number stays as written", () => {
    withFiles({ "content/docs/a.md": page("1.10"), "content/docs/.#a.md": "An editor's lock" });
    expect(publishedDocs()).toMatchObject([{ title: "1.10" }]);
  });

  test.each([
    ["No frontmatter", "it must start with its title"],
    ["---\n---\n", "title is missing; description is missing"],
    [page("A", "date: 2026-02-30"), "date must be a real day"],
    [page("A", "date: 2026-02-02\nupdated: 2026-02-01"), "updated is before date"],
    [page("A", "date: 2026-02-02\ndraft: yes"), "draft must be true or false"],
    [page("A", "date: 2026-02-02\nDraft: true"), "there is no field named Draft"],
    [page("A: b"), "Nested mappings are not allowed in compact mappings at line 2"],
    [page("Fix #5"), "title needs quotes"],
    [Buffer.from(page("Größe"), "latin1"), "save it as UTF-8"],
  ])("bad frontmatter is refused with the file's name (%#)", (source, problem) => {
    withFiles({ "content/blog/a.mdx": source });
    expect(publishedPosts).toThrow(`content/blog/a.mdx: ${problem}`);
  });

  test("in development a bad file is named, and breaks only its own page", async () => {
    withFiles({
      "content/docs/bad.mdx": "---\ntitle: Bad\n---\n",
      "content/docs/good.mdx": page("Good"),
    });
    vi.stubEnv("NODE_ENV", "development");
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    const problem = "content/docs/bad.mdx: description is missing";

    expect(publishedDocs()).toMatchObject([{ href: "/docs/good" }]);
    const pages = await Promise.allSettled(servedDocs().map((doc) => render(doc, mdxComponents)));
    expect(pages).toMatchObject([{ reason: { message: problem } }, { status: "fulfilled" }]);
    expect(log.mock.calls).toEqual([[problem]]);
  });

  test("every bad address is reported at once", () => {
    withFiles({
      "content/docs/My Page.mdx": page("A"),
      "content/docs/b.mdx": page("B"),
      "content/docs/b/index.mdx": page("B"),
    });
    expect(publishedDocs).toThrow(
      /My Page.mdx: its path.*\n.*b\/index.mdx: .* content\/docs\/b.mdx/,
    );
  });
});

describe("rendering", () => {
  test("headings get distinct anchors", async () => {
    const markup = await html(page("A", "", "## Use `it`\n\n### Use it\n\n## Main\n\n## ?"));
    const anchors = Array.from(markup.matchAll(/<h\d id="(.*?)".*?href="#\1"/g), ([, id]) => id);
    expect(anchors).toEqual(["use-it", "use-it-1", "main-1", "section"]);
  });

  test.each(["html", "unknown", ""])("code in the language '%s' stays text", async (language) => {
    const markup = await html(page("A", "", `\`\`\`${language}\n<script>go()</script>\n\`\`\``));
    expect(markup).not.toContain("<script");
    expect(markup.replace(/<[^>]*>/g, "")).toContain("&lt;script&gt;go()&lt;/script&gt;");
  });

  test.each([
    ["# Again", ":7: the title is the top heading"],
    ['import { A } from "./a"', ":7: a page cannot import"],
    ["Under <3 seconds", ":7: Unexpected character"],
    ["<Unknown />", ": Expected component `Unknown`"],
    ["Open /users/{id}", ": id is not defined"],
  ])("%s is refused with the file's name", async (body, problem) => {
    await expect(html(page("A", "", body))).rejects.toThrow(`content/docs/a.mdx${problem}`);
  });
});

test("the sidebar and the next link follow folders, then order, then title", () => {
  withFiles({
    "content/docs/index.mdx": page("Home"),
    "content/docs/faq.mdx": page("FAQ", "order: 9"),
    "content/docs/api/index.mdx": page("Overview", "order: 5\nsection: API"),
    "content/docs/api/keys.mdx": page("Keys", "order: 0"),
    "content/docs/first-steps/b.mdx": page("Step 10"),
    "content/docs/first-steps/c.mdx": page("Step 2"),
    "content/docs/first-steps/d.mdx": page("Install", "order: 1"),
  });
  const sections = docSections(publishedDocs());
  expect(sections.map(({ title, pages }) => [title, ...pages.map((p) => p.title)])).toEqual([
    ["", "Home", "FAQ"],
    ["First steps", "Install", "Step 2", "Step 10"],
    ["API", "Overview", "Keys"],
  ]);
  const pages = sections.flatMap((section) => section.pages);
  expect(neighbours(pages, "/docs")).toEqual({ next: { title: "FAQ", href: "/docs/faq" } });
  expect(neighbours(pages, "/docs/faq").next?.title).toBe("Install");
  expect(neighbours(pages, "/docs/draft")).toEqual({});
});

describe("publishing", () => {
  test.each([
    ["production", false],
    ["development", true],
  ])("in %s a draft is never listed, and can be opened: %s", async (mode, opens) => {
    withFiles({
      "content/docs/open.mdx": page("Open"),
      "content/docs/hidden.mdx": page("Hidden", "draft: true"),
      "content/blog/open.mdx": page("Open", "date: 2026-01-01\ndraft: false"),
      "content/blog/hidden.mdx": page("Hidden", "date: 2026-01-02\ndraft: true"),
    });
    vi.stubEnv("APP_URL", "https://example.com");
    // Production keeps what was read last, which must be these files.
    publishedDocs();
    publishedPosts();
    vi.stubEnv("NODE_ENV", mode);
    for (const list of [publishedDocs(), publishedPosts(), publishedPages(), await feed().text()]) {
      expect(JSON.stringify(list)).toContain("/open");
      expect(JSON.stringify(list)).not.toMatch(/hidden/i);
    }
    for (const served of [servedDocs(), servedPosts()]) {
      expect(served.some((entry) => entry.draft)).toBe(opens);
    }
  });

  test("the feed is newest first, and keeps titles as text", async () => {
    withFiles({
      "content/blog/a.mdx": page("Old", "date: 2026-01-01\nupdated: 2026-03-01"),
      "content/blog/b.mdx": page('"R&D <b> ]]> &amp;\\b"', "date: 2026-02-01"),
    });
    vi.stubEnv("APP_URL", "https://example.com");
    const [head, newest, oldest] = (await feed().text()).split("<entry>");
    expect(head).toContain("<updated>2026-03-01T12:00:00Z</updated>");
    expect(newest).toContain('<title type="text">R&amp;D &lt;b&gt; ]]&gt; &amp;amp;</title>');
    expect(oldest).toContain("<id>https://example.com/blog/a</id>");
  });

  test("addresses follow APP_URL, with no content too", async () => {
    withFiles({});
    for (const origin of ["https://one.example.com", "https://two.example.com"]) {
      vi.stubEnv("APP_URL", `${origin}/`);
      expect(await feed().text()).toContain(`href="${origin}/feed.xml"`);
    }
  });
});
