// Runs each battery's *.rules.ts. To waive a finding, put a comment above its line or its
// function: // Waive DB-7: reason
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { allCode, type Code, type Rule } from "./code";

function findingsOf(rule: Rule, code: Code): string[] {
  // A line that lint reports too needs only its waiver for lint.
  const waiver = new RegExp(
    `(Waive ${rule.message.split(":")[0]}|biome-ignore lint/plugin\\S*): \\S`,
  );
  const linesTo = (offset: number) => code.file.slice(0, code.start + offset).split("\n");
  return Array.from(code.text.matchAll(new RegExp(rule.at, `${rule.at.flags}g`)))
    .filter((match) => !rule.when || rule.when(code, match))
    .filter(({ index }) => ![0, index].some((at) => waiver.test(linesTo(at).at(-2) ?? "")))
    .map(({ index }) => `${code.path}:${linesTo(index).length} ${rule.message}`);
}

const files = readdirSync("scripts/checks").filter((name) => name.endsWith(".rules.ts"));

test.each(files.map((file) => file.replace(".rules.ts", "")))("the %s rules hold", async (name) => {
  const { rules }: { rules: Rule[] } = await import(`./${name}.rules.ts`);
  const found = rules.flatMap((rule) => allCode.flatMap((code) => findingsOf(rule, code)));
  expect(rules.length).toBeGreaterThan(0);
  expect(found, found.join("\n")).toEqual([]);
});
