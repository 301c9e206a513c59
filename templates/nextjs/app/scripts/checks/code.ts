// The app as a list of top-level declarations, each with the code that it calls. A lint rule sees
// one file, and so misses a mistake that is spread over an action and its queries.
import { posix } from "node:path";
import { parseAst } from "vitest/node";
import { readSources } from "./sources";

export type Code = {
  path: string;
  /** The whole file. */
  file: string;
  name: string;
  /** Where `text` starts in `file`. */
  start: number;
  /** With its comments blanked out. */
  text: string;
  kind: "action" | "route" | "page" | "job" | "other";
};

/** Each `*.rules.ts` in this folder exports a list of these as `rules`. */
export type Rule = {
  /** The rule's id, the reason and the right way. */
  message: string;
  /** Where in a declaration the mistake shows. */
  at: RegExp;
  when?(code: Code, match: RegExpExecArray): unknown;
};

/** Matches once, for a mistake of a declaration as a whole. */
export const START = /^/;

/** A query that changes rows. */
export const WRITE = /\b(?:db|tx|getDb\(\))\s*\.(?:insert|update|delete)\((\w+)\)/;

function kindOf(path: string, file: string, text: string): Code["kind"] {
  if (text.includes("defineJob(")) return "job";
  if (!/^export (?!type |interface )/.test(text)) return "other";
  if (/^["']use server["']/m.test(file)) return "action";
  if (/\/page\.[jt]sx$/.test(path) && text.startsWith("export default")) return "page";
  const isHandler = /^[^(=]*\b(GET|POST|PUT|PATCH|DELETE)\b/.test(text);
  return isHandler && /\/route\.[jt]sx?$/.test(path) ? "route" : "other";
}

function declarationsOf(path: string, file: string): Code[] {
  const { body } = parseAst(file, { lang: path.endsWith(".ts") ? "ts" : "tsx" }, path);
  return body.flatMap(({ type, start, end }) => {
    if (type === "ImportDeclaration") return [];
    const text = file
      .slice(start, end)
      .replace(/(?<=^|\s)\/\/ .*|(?<=[\s{])\/\*[\s*][\s\S]*?\*\//gm, (note) =>
        note.replace(/./g, " "),
      );
    const name = /^(?:export )?(?:default )?(?:async )?(?:function|const) (\w+)/.exec(text)?.[1];
    return [{ path, file, name: name ?? "", start, text, kind: kindOf(path, file, text) }];
  });
}

export const allCode: readonly Code[] = [...readSources()]
  .filter(([path]) => !/\.css$|^src\/generated\/|\/(testing\.|test-|mock-)/.test(path))
  .flatMap(([path, file]) => declarationsOf(path, file));

/** The declaration that `name` stands for in a file, if it is one of the app's. */
export function lookUp({ path, file }: Code, name: string): Code | undefined {
  const named = allCode.filter((code) => code.name === name);
  if (named.length === 0) return undefined;
  const from = new RegExp(`^import [^;]*\\b${name}\\b[^;]*"([^"]+)";`, "m").exec(file)?.[1];
  if (!from) return named.find((code) => code.path === path);
  const module = from.startsWith("@/") ? `src${from.slice(1)}` : posix.join(path, "..", from);
  return named.find((code) =>
    [module, `${module}/index`].includes(code.path.replace(/\.\w+$/, "")),
  );
}

/** What these do inside, such as counting a call in the database, is not their caller's doing. */
const PLUMBING =
  /^src\/lib\/((actions|auth|billing|db|jobs|plan-limits|rate-limit|storage)\/|[\w-]+\.ts$)/;

/** `text`, with the body of each function of the app's after the call to it, so in running order. */
export function flowOf(code: Code, text = code.text, callers: Code[] = []): string {
  return text.replace(/(?<![.\w]|function )(\w+)\(/g, (call, name) => {
    const called = lookUp(code, name);
    const isNew = called && called !== code && !callers.includes(called) && callers.length < 3;
    if (!isNew || (PLUMBING.test(called.path) && called.path !== code.path)) return call;
    return call + flowOf(called, called.text, [...callers, code]);
  });
}

export const isEndpoint = ({ kind }: Code) => kind === "action" || kind === "route";

/** Where the bracket that opens just before `start` closes. */
export function closingOf(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if ("([{".includes(text.charAt(at))) depth++;
    if (")]}".includes(text.charAt(at)) && --depth < 0) return at;
  }
  return text.length;
}

/** What is inside the brackets that `match` ends by opening, split at its own commas. */
export function argumentsOf(match: RegExpExecArray): string[] {
  const parts = [""];
  let depth = 0;
  const start = match.index + match[0].length;
  for (const character of match.input.slice(start, closingOf(match.input, start))) {
    if ("([{".includes(character)) depth++;
    if (")]}".includes(character)) depth--;
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** Whether `text` has both, and the first `earlier` comes before the first `later`. */
export function comesBefore(text: string, earlier: RegExp, later: RegExp): boolean {
  const first = text.search(earlier);
  return first >= 0 && first < text.search(later);
}
