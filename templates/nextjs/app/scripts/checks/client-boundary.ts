import { posix } from "node:path";

// Reads source with patterns, because TypeScript 7 has no compiler API to call. `next build` is the
// exact check for imports, but it is slow and says nothing about environment variables.

const SERVER_MODULE = /^(server-only|next\/headers|node:.+|fs|fs\/promises|child_process)$/;
const PUBLIC_VARIABLE = /^(NEXT_PUBLIC_\w+|NODE_ENV|NEXT_RUNTIME)$/;
const STRING_OR_COMMENT =
  /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`)|(?<!:)\/\/.*|\/\*[\s\S]*?\*\//g;
const STATIC_IMPORT = /^\s*(?:import|export)\s+(?:([\w\s{},*$]+?)\s*from\s*)?["']([^"']+)["']/gm;
const DYNAMIC_IMPORT = /(?<!typeof )\bimport\(\s*["']([^"']+)["']\s*\)/g;
const VARIABLE = /\bprocess\.env(?:\.(\w+)|\[["'](\w+)["']\])?/g;

/**
 * Follows imports from each file that runs in the browser, and describes every one that reaches a
 * server module or reads a private environment variable.
 */
export function findServerCodeInClient(sources: ReadonlyMap<string, string>): string[] {
  const files = new Map(
    Array.from(sources, ([path, text]) => [path, text.replace(STRING_OR_COMMENT, "$1")]),
  );
  const problems: string[] = [];
  const seen = new Set<string>();

  function visit(path: string, trail: string): void {
    const code = files.get(path) ?? "";
    // The browser gets only a reference to a server action, not its code.
    if (seen.has(path) || hasDirective(code, "server")) return;
    seen.add(path);

    for (const [read, dotted, quoted] of code.matchAll(VARIABLE)) {
      if (!PUBLIC_VARIABLE.test(dotted ?? quoted ?? "")) problems.push(`${trail} reads ${read}`);
    }
    for (const specifier of importsOf(code)) {
      if (SERVER_MODULE.test(specifier)) problems.push(`${trail} imports ${specifier}`);
      const target = candidates(path, specifier).find((candidate) => files.has(candidate));
      if (target) visit(target, `${trail} > ${target}`);
    }
  }

  for (const [path, code] of files) {
    if (hasDirective(code, "client") || path === "src/instrumentation-client.ts") visit(path, path);
  }
  return problems;
}

function hasDirective(code: string, side: "client" | "server"): boolean {
  return /^\s*["']use (client|server)["']/.exec(code)?.[1] === side;
}

function importsOf(code: string): string[] {
  const onlyTypes = /^type\s+[^,]|^\{(\s*type\s[^,}]+,?)+\s*\}$/;
  return [
    ...Array.from(code.matchAll(STATIC_IMPORT)).flatMap(([, names = "", from = ""]) =>
      onlyTypes.test(names) ? [] : [from],
    ),
    ...Array.from(code.matchAll(DYNAMIC_IMPORT), ([, from = ""]) => from),
  ];
}

function candidates(importer: string, specifier: string): string[] {
  if (!/^(@\/|\.)/.test(specifier)) return [];
  const base = specifier.startsWith("@/")
    ? posix.join("src", specifier.slice(2))
    : posix.join(posix.dirname(importer), specifier);
  return ["", ".ts", ".tsx", ".js", ".jsx", "/index.ts", "/index.tsx"].map((end) => base + end);
}
