import { posix } from "node:path";

/** A declaration, a statement or a block. `text` is as written, with the comments above it. */
export type Rule = { head: string; text: string; children: Rule[] };

const COMMENT = /\/\*[\s\S]*?\*\//g;
// Braces and semicolons, and the places in which they mean nothing.
const PIECES = /\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|url\([^"')]*\)|[{};]/g;

/** Splits CSS into its rules. It checks nothing: the build does. */
export function parse(css: string): Rule[] {
  const rules: Rule[] = [];
  let [start, open, depth] = [0, 0, 0];
  const add = (headEnd: number, end: number, body = "") => {
    const head = css.slice(start, headEnd).replace(COMMENT, "").replace(/\s+/g, " ").trim();
    const text = css.slice(start, end).replace(/^\s*\n/, "");
    if (head) rules.push({ head, text, children: parse(body) });
    start = end;
  };
  for (const { 0: piece, index } of css.matchAll(PIECES)) {
    if (piece === "{" && depth++ === 0) open = index;
    else if (piece === "}" && --depth === 0) add(open, index + 1, css.slice(open + 1, index));
    else if (piece === ";" && depth === 0) add(index, index + 1);
  }
  add(css.length, css.length);
  return rules;
}

/** The name of the token that a rule declares, without its dashes. */
export function tokenOf({ head }: Rule): string | undefined {
  return /^--([\w-]+) ?:/.exec(head)?.[1];
}

/** The value of each token under a selector. The last declaration wins. */
export function tokensIn(rules: Rule[], selector: string): Map<string, string> {
  const tokens = new Map<string, string>();
  for (const rule of rules.flatMap(({ head, children }) => (head === selector ? children : []))) {
    const name = tokenOf(rule);
    if (name) tokens.set(name, rule.head.slice(rule.head.indexOf(":") + 1).trim());
  }
  return tokens;
}

/** The tokens that some CSS or markup reads, as `var(--name)` or as Tailwind's `bg-(--name)`. */
export function variablesIn(text: string): string[] {
  return Array.from(text.matchAll(/\(\s*(?:[\w-]+:)?--([\w-]+)/g), ([, name = ""]) => name);
}

/** The package or path that a rule imports. */
export function importOf({ head }: Rule): string | undefined {
  return /^@import (?:url\()?["']([^"']+)/.exec(head)?.[1];
}

/** The app's stylesheets that globals.css brings in, and itself, by path and in cascade order. */
export function loadedSheets(sources: Map<string, string>): Map<string, string> {
  const sheets = new Map<string, string>();
  const seen = new Set<string>();
  const visit = (path: string) => {
    const css = sources.get(path);
    if (css === undefined || seen.has(path)) return;
    seen.add(path);
    for (const target of parse(css).map(importOf)) {
      if (target?.startsWith(".")) visit(posix.join(posix.dirname(path), target));
    }
    sheets.set(path, css);
  };
  visit("src/app/globals.css");
  // For an app whose globals.css has moved.
  visit("src/generated/styles.css");
  return sheets;
}
