import { expect, test } from "vitest";
import { findRawColors } from "./raw-colors";
import { readSources } from "./sources";

/** Markup, stylesheets and whatever sits beside components. Only src/styles may hold colours. */
const isStyled = (path: string) =>
  !path.startsWith("src/styles/") &&
  (/\.(tsx|jsx|css)$/.test(path) || /^src\/(app|components)\//.test(path));

test("DS-1: pages and components use tokens, not raw colours", () => {
  const files = [...readSources()].filter(([path]) => isStyled(path));
  const found = files.flatMap(([path, source]) =>
    findRawColors(source).map(({ line, color }) => `${path}:${line} ${color}`),
  );
  expect(files.length).toBeGreaterThan(0);
  expect(found, "Use a token from docs/design-tokens.md, such as bg-primary").toEqual([]);
});

test.each([
  '<p className="text-red-500" />',
  '<p className="dark:hover:bg-white" />',
  '<p className="bg-black/50" />',
  '<p className="border-t-zinc-200" />',
  '<p className="bg-[#1f4fd8]" />',
  '<p className="bg-[tomato]" />',
  '<p className="shadow-[0_1px_#0003]" />',
  '<p className="shadow-[0_1px_rgba(0,0,0,0.2)]" />',
  '<p style={{ backgroundColor: "white" }} />',
  '<path fill="#FFF" />',
  '<path stroke="black" />',
  "color: oklch(0.5 0.2 260);",
  "color: var(--color-blue-600);",
  "background: red;",
  '// raw-color:\n<path fill="#fff" />',
])("refuses %s", (source) => {
  expect(findRawColors(source)).toHaveLength(1);
});

test.each([
  '<p className="bg-primary/10 text-muted-foreground whitespace-nowrap border-transparent" />',
  '<a href="#add">&#169;</a>',
  'const link = { href: "#feed", other: "/docs#faded" };',
  '<path fill="url(#abc)" stroke="currentColor" />',
  '<Tag color="primary" />',
  "color: hsl(var(--primary));",
  "// Was #fff before.",
  '{/* raw-color: the logo of another company */}\n<path fill="#4285f4" />',
])("accepts %s", (source) => {
  expect(findRawColors(source)).toEqual([]);
});
