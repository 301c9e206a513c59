// These two rules of Biome's read the types of every package first, which would triple the time
// that `lint` takes, even for one file. So they run here.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readSources } from "./sources";

const FAULT =
  "CONV-3: nothing waits for this promise, so its work may not finish and its error is lost. Put await before it, hand it to after(), or mark it with `void`.";

test("no promise is left without await", { timeout: 120_000 }, () => {
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [
      "node_modules/@biomejs/biome/bin/biome",
      ...["lint", "src", "--reporter=concise", "--max-diagnostics=none"],
      ...["--only=nursery/noFloatingPromises", "--only=nursery/noMisusedPromises"],
    ],
    { encoding: "utf8" },
  );
  const report = stdout + stderr;
  expect(report).toMatch(/Checked [1-9]/);

  const findings = report.matchAll(/(src\S+):(\d+):\d+: lint\/nursery\/\w+Promises: (.*)/g);
  const found = Array.from(findings).flatMap(([, path = "", line, message = ""]) => {
    const code = readFileSync(path, "utf8").split("\n")[Number(line) - 1] ?? "";
    // An async event handler is fine. Only forEach looks as if it waited for its function.
    const isHandler = message.includes("no return value") && !code.includes("forEach");
    return isHandler || path.includes(".test.") ? [] : [`${path}:${line} ${FAULT}`];
  });
  expect(found, found.join("\n")).toEqual([]);
});

// Biome finds `if (isAllowed())`, but not the form that lets everybody through.
test("no promise is negated", () => {
  const sources = [...readSources()];
  const namesIn = (text: string, declaration: RegExp) =>
    Array.from(text.matchAll(declaration), ([, name]) => name);
  const exported = sources.flatMap(([, text]) => namesIn(text, /^export async function (\w+)/gm));
  const found = sources.flatMap(([path, text]) => {
    const imports =
      text
        .match(/^import [^;]*"(?:@\/|\.)[^;]*;/gm)
        ?.join()
        .match(/\w+/g) ?? [];
    const names = [
      ...exported.filter((name = "") => imports.some((word) => word === name)),
      ...namesIn(text, /async function (\w+)/g),
      ...namesIn(text, /const (\w+) = async /g),
    ];
    return Array.from(text.matchAll(/!(\w+)\(/g))
      .filter(([, name]) => names.includes(name))
      .map(({ index }) => `${path}:${text.slice(0, index).split("\n").length} ${FAULT}`);
  });
  expect(found, found.join("\n")).toEqual([]);
});
