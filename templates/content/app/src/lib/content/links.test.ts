import { expect, test } from "vitest";
import { findBrokenLinks } from "./links";
import { page, withFiles } from "./testing";

test("CONT-3: every published page compiles, and its internal links lead somewhere", async () => {
  expect(await findBrokenLinks()).toEqual([]);
});

function check(body: string): Promise<string[]> {
  withFiles({
    "content/docs/start.mdx": page("Start", "", `${body}\n\n## Here`),
    "content/docs/other.mdx": page("Other", "", "## Größe"),
    "content/docs/secret.mdx": page("Secret", "draft: true", "[Not checked](/nowhere)"),
    "public/a map.png": "",
    "src/app/sitemap.ts": "",
    "src/app/(site)/page.tsx": "",
    "src/app/(site)/docs/[[...slug]]/page.tsx": "",
    "src/app/(app)/notes/[id]/page.tsx": "",
  });
  return findBrokenLinks();
}

test.each([
  "[a](/) [b](/docs) [c](/docs/other/) [d](other?x=1) [e](/notes/7) [f](/sitemap.xml)",
  "[a](#here) [b](/docs/other#größe) ![c](</a map.png>)",
  "[a](https://example.com/gone) [b](mailto:help@example.com) `[c](/in-code)`",
  "A note.[^1]\n\n[^1]: Its text.",
])("accepts %s", async (body) => {
  expect(await check(body)).toEqual([]);
});

test.each([
  ["[a](/docs/gone)", "/docs/gone is not a published page"],
  ["[a](/docs/secret)", "/docs/secret is not a published page"],
  ["[a](/notes/7/edit)", "/notes/7/edit is not a published page"],
  ["[a][b]\n\n[b]: /gone", "/gone is not a published page"],
  ['<a href="/gone">a</a>', "/gone is not a published page"],
  ["![a](/A%20map.png)", "/A%20map.png is not a published page"],
  ["[a](#there)", "#there has no such heading"],
  ["[a](/docs/other#here)", "/docs/other#here has no such heading"],
  ["[a](./other.mdx)", "./other.mdx names a file"],
])("refuses %s", async (body, fault) => {
  expect(await check(body)).toEqual([
    expect.stringContaining(`content/docs/start.mdx:7: ${fault}`),
  ]);
});
