import { readdirSync, readFileSync, statSync } from "node:fs";

/** The text of each script and stylesheet under src/, tests aside, by its path from the root. */
export function readSources(): Map<string, string> {
  const paths = readdirSync("src", { recursive: true, encoding: "utf8" })
    .map((path) => `src/${path.replaceAll("\\", "/")}`)
    .filter((path) => /\.([jt]sx?|css)$/.test(path) && !/\.test\.[jt]sx?$/.test(path))
    .filter((path) => statSync(path).isFile());
  return new Map(paths.sort().map((path) => [path, readFileSync(path, "utf8")]));
}
