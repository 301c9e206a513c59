import { expect, test } from "vitest";
import { readSources } from "../checks/sources";
import { parse, tokensIn } from "./stylesheets";
import { CUSTOM, carryOver, isDependency, leftBehind } from "./swap";

test("nothing that pages may use is stranded in an earlier design's stylesheet", () => {
  const sources = readSources();
  for (const path of leftBehind(sources)) {
    const advice = `Run the setup script, which copies it from ${path}`;
    expect(carryOver(sources, path, isDependency), advice).toBe(sources.get(CUSTOM) ?? "");
  }
});

const OLD = "src/styles/old.css";
const design = (accent: string) => `:root { --accent: ${accent}; --primary: var(--accent); }
@theme { --radius-card: 1rem; }
@utility bg-hero { color: ${accent}; }
`;

/** An app that has moved on from a design to which `added` was appended. */
function swapped(added: string, page = "") {
  return new Map([
    ["src/app/globals.css", '@import "../styles/new.css";\n@import "../styles/custom.css";'],
    ["src/app/page.tsx", page],
    ["src/styles/new.css", design("#111111")],
    [CUSTOM, "/* Mine */\n"],
    [OLD, design("#222222") + added],
  ]);
}

const carry = (sources: Map<string, string>) => carryOver(sources, OLD, (name) => name === "kept");

test("only a design that is not loaded counts as left behind", () => {
  expect(leftBehind(swapped("").set("src/styles/print.css", "p { margin: 0; }"))).toEqual([OLD]);
});

test("the earlier design's own look stays behind", () => {
  const own = ':root { --unused: #333333; }\n@layer base { h1 { margin: 0; } }\n@import "gone";';
  expect(carry(swapped(own))).toBe("/* Mine */\n");
});

test("a colour comes with both modes and all that it refers to", () => {
  const rules = parse(
    carry(
      swapped(`:root { --teal: #006666; --brand: var(--teal); }
:root.dark { --teal: #66cccc; }
@theme inline { --color-brand: var(--brand); --color-main: var(--primary) }`),
    ),
  );
  const tokens = (selector: string) => Object.fromEntries(tokensIn(rules, selector));
  expect(tokens(":root")).toEqual({ teal: "#006666", brand: "var(--teal)" });
  expect(tokens(":root.dark")).toEqual({ teal: "#66cccc" });
  expect(Object.keys(tokens("@theme inline"))).toEqual(["color-brand", "color-main"]);
});

test("a variable comes if a page reads it", () => {
  expect(carry(swapped(":root { --rail: 3rem; }", '<p className="w-(--rail)" />'))).toContain(
    "--rail: 3rem;",
  );
});

test.each([
  '@utility quoted { content: "};"; }',
  "@layer components {\n  .chip { margin: 0; }\n}",
  "@media print { .chip { display: none; } }",
  "@theme {\n  @keyframes wave { to { rotate: 9deg; } }\n}",
  '@import "kept";',
])("%s comes as written, once, beside what custom.css had", (added) => {
  const sources = swapped(added);
  const custom = carry(sources);
  expect(custom).toContain(added);
  expect(custom).toContain("/* Mine */\n");
  expect(carry(sources.set(CUSTOM, custom))).toBe(custom);
});
