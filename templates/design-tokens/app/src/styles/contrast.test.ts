import { describe, expect, test } from "vitest";
import { readSources } from "../../scripts/checks/sources";
import { loadedSheets, parse, tokensIn, variablesIn } from "../../scripts/design/stylesheets";

type Rgb = [number, number, number];
type Tokens = Map<string, string>;

// The design and your own tokens, in the order in which the app loads them.
const sheets = [...loadedSheets(readSources())].map(([path, css]) => ({ path, rules: parse(css) }));
const rules = sheets.flatMap((sheet) => sheet.rules);
const heroColors = rules.flatMap(({ head, text }) =>
  head === "@utility bg-hero" ? variablesIn(text) : [],
);

const light = tokensIn(rules, ":root");
const darkOnly = tokensIn(rules, ":root.dark");
const modes = { light, dark: new Map([...light, ...darkOnly]) };

function color(tokens: Tokens, name: string): Rgb {
  const value = tokens.get(name) ?? "missing";
  const alias = /^var\(--([\w-]+)\)$/.exec(value)?.[1];
  if (alias) return color(tokens, alias);
  if (!/^#[0-9a-f]{6}$/i.test(value)) throw new Error(`--${name} is ${value}: expected #rrggbb.`);
  const channel = (at: number) => Number.parseInt(value.slice(at, at + 2), 16) / 255;
  return [channel(1), channel(3), channel(5)];
}

function blend(top: Rgb, alpha: number, under: Rgb): Rgb {
  const channel = (at: 0 | 1 | 2) => top[at] * alpha + under[at] * (1 - alpha);
  return [channel(0), channel(1), channel(2)];
}

/** The contrast ratio of WCAG 2. */
function contrast(a: Rgb, b: Rgb): number {
  const linear = (c: number) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]: Rgb) =>
    0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  const [x, y] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(x, y) / Math.min(x, y);
}

const surfaces = ["background", "card", "popover", "muted"];
const tones = ["primary", "destructive", "success", "warning"];
// The two ends of bg-hero, and the fills under a hovered or secondary control.
const backdrops = [...surfaces, ...heroColors, "accent", "secondary"];
const paired = [...light.keys()].flatMap((name) => /^(.+)-foreground$/.exec(name)?.[1] ?? []);

test("the ratio matches known values", () => {
  const grey = 0x76 / 255;
  expect(contrast([0, 0, 0], [1, 1, 1])).toBeCloseTo(21);
  expect(contrast([grey, grey, grey], [1, 1, 1])).toBeCloseTo(4.54);
});

test("every colour has a value for light and for dark", () => {
  const literals = (tokens: Tokens) =>
    [...tokens]
      .filter(([, value]) => /^(#|(rgb|hsl|okl)\w*\()/.test(value))
      .map(([name]) => name)
      .sort();
  for (const { path, rules } of sheets) {
    expect(literals(tokensIn(rules, ":root.dark")), path).toEqual(
      literals(tokensIn(rules, ":root")),
    );
  }
});

describe.each(Object.entries(modes))("DS-4: WCAG AA in %s mode", (_mode, tokens) => {
  const get = (name: string) => color(tokens, name);
  const check = (what: string, front: Rgb, back: Rgb, least: number) =>
    expect.soft(contrast(front, back), what).toBeGreaterThanOrEqual(least);

  test("each fill carries its own foreground at 4.5:1", () => {
    expect(paired).toEqual(expect.arrayContaining(tones));
    for (const fill of paired)
      check(`${fill}-foreground on ${fill}`, get(`${fill}-foreground`), get(fill), 4.5);
  });

  test("text reaches 4.5:1 on every backdrop", () => {
    const eyebrow = tokens.has("eyebrow") ? ["eyebrow"] : [];
    for (const text of ["foreground", "muted-foreground", ...eyebrow, ...tones]) {
      for (const back of backdrops) check(`${text} on ${back}`, get(text), get(back), 4.5);
    }
  });

  test("tinted badges and hovered buttons reach 4.5:1", () => {
    for (const tone of tones) {
      for (const back of surfaces) {
        const tint = blend(get(tone), 0.1, get(back));
        const hover = blend(get(tone), 0.9, get(back));
        check(`${tone} on ${tone}/10 over ${back}`, get(tone), tint, 4.5);
        check(
          `${tone}-foreground on ${tone}/90 over ${back}`,
          get(`${tone}-foreground`),
          hover,
          4.5,
        );
      }
    }
  });

  test("field borders and the focus ring reach 3:1", () => {
    for (const back of surfaces) check(`input on ${back}`, get("input"), get(back), 3);
    for (const back of backdrops) check(`ring on ${back}`, get("ring"), get(back), 3);
  });
});
