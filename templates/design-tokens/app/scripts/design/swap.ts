import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { readSources } from "../checks/sources";
import { importOf, loadedSheets, parse, type Rule, tokenOf, variablesIn } from "./stylesheets";

export const CUSTOM = "src/styles/custom.css";

const isDesign = (css: string) => /^@utility bg-hero\b/m.test(css);
const isTheme = ({ head }: Rule) => head.startsWith("@theme");
const holdsTokens = (rule: Rule) => isTheme(rule) || /^(:root|(:root)?\.dark)$/.test(rule.head);
const flatten = (rules: Rule[]): Rule[] =>
  rules.flatMap((rule) => [rule, ...flatten(rule.children)]);

/** The stylesheets of earlier designs. A swap leaves one behind if it was edited. */
export function leftBehind(sources: Map<string, string>): string[] {
  const loaded = loadedSheets(sources);
  return [...sources]
    .filter(([path, css]) => path.startsWith("src/styles/") && !loaded.has(path) && isDesign(css))
    .map(([path]) => path);
}

/**
 * Returns custom.css with what pages would miss from an earlier design's stylesheet: the tokens,
 * utilities, classes and imports that nothing loaded has. A token that the present design has too
 * keeps the present design's value, since that is what a swap is for.
 */
export function carryOver(
  sources: Map<string, string>,
  from: string,
  isInstalled: (name: string) => boolean,
): string {
  const old = parse(sources.get(from) ?? "");
  const loaded = loadedSheets(sources);
  const present = [...loaded.values()].flatMap(parse);
  const heads = new Set(flatten(present).map(({ head }) => head));
  const isNew = ({ head }: Rule) => !heads.has(head);
  const defined = new Set(
    present.filter(holdsTokens).flatMap(({ children }) => children.map(tokenOf)),
  );

  const carried = new Set<Rule>();
  const carry = (rule: Rule) => {
    if (carried.has(rule)) return;
    carried.add(rule);
    for (const name of variablesIn(rule.text)) carryToken(name);
  };
  const declarations = old.filter(holdsTokens).flatMap(({ children }) => children);
  const carryToken = (name: string) => {
    if (!defined.has(name)) declarations.filter((rule) => tokenOf(rule) === name).forEach(carry);
  };

  for (const rule of old) {
    if (isTheme(rule)) {
      for (const child of rule.children) {
        const name = tokenOf(child);
        if (name) carryToken(name);
        else if (isNew(child)) carry(child);
      }
    } else if (rule.head.startsWith("@layer")) {
      // A design styles elements and data-slots. A class is something that a page asks for.
      rule.children.filter((child) => child.head.startsWith(".") && isNew(child)).forEach(carry);
    } else if (!holdsTokens(rule) && !importOf(rule)) {
      // Many of these can have the same head, so their contents tell them apart.
      const parts = /^@(media|supports|font-face)/.test(rule.head) ? flatten([rule]) : [rule];
      if (parts.some(isNew)) carry(rule);
    }
  }
  for (const [path, text] of sources) {
    if (loaded.has(path) || !isDesign(text)) variablesIn(text).forEach(carryToken);
  }

  // The earlier design's own fonts were uninstalled with it.
  const imports = old.filter((rule) => {
    const target = importOf(rule);
    return target && isNew(rule) && (/^(\.|https:)/.test(target) || isInstalled(target));
  });
  const blocks = old.flatMap((rule) => {
    if (carried.has(rule)) return [rule.text];
    const kept = rule.children.filter((child) => carried.has(child)).map(({ text }) => text);
    return kept.length > 0 ? [`${rule.head} {\n${kept.join("\n")}\n}`] : [];
  });
  const custom = sources.get(CUSTOM) ?? "";
  const above = imports.map(({ head }) => `${head};\n`).join("");
  const below =
    blocks.length > 0 ? `\n/* From ${posix.basename(from)} */\n${blocks.join("\n\n")}\n` : "";
  return above + custom + below;
}

/** Whether package.json lists the package that an import names. */
export function isDependency(target: string): boolean {
  const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  return Object.keys({ ...dependencies, ...devDependencies }).some((name) =>
    `${target}/`.startsWith(`${name}/`),
  );
}

/** After a design is swapped, keeps pages working and says what is left to do. It only adds. */
export async function settleDesignSwap(): Promise<void> {
  const sources = readSources();
  for (const path of leftBehind(sources)) {
    const custom = carryOver(sources, path, isDependency);
    if (custom !== (sources.get(CUSTOM) ?? "")) {
      writeFileSync(CUSTOM, custom);
      sources.set(CUSTOM, custom);
    }
    console.log(
      `${path} is no longer loaded. The tokens and classes that you added to it are in ${CUSTOM}, but not the values that you changed. Delete it once you have what you want.`,
    );
  }

  const design = [...loadedSheets(sources)].find(([, css]) => isDesign(css))?.[0];
  const guide = existsSync("DESIGN.md") ? readFileSync("DESIGN.md", "utf8") : "";
  const described = /src\/styles\/(?!base\.|custom\.)[\w-]+\.css/.exec(guide)?.[0];
  if (design && described && !guide.includes(design)) {
    console.log(
      `DESIGN.md describes ${described}, but the design is now ${design}. Its class names still hold. Bring the rest up to date, or ask the designer agent to.`,
    );
  }
}
