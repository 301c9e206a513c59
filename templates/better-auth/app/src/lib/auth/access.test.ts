// AUTH-1, as far as text can show it: the check is there. Whether it is the right one is for review.
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";

const sources = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((file) => /\.tsx?$/.test(file) && !file.includes(".test."))
  .map((file) => ({ file: file.replaceAll("\\", "/"), text: readFileSync(`src/${file}`, "utf8") }));

/** Each `requireSomething` function that itself asks for the user, and so may stand in for that. */
function gatesIn(text: string): string[] {
  return Array.from(text.matchAll(/^export async function (require\w+)\(.*?^}$/gms))
    .filter(([code]) => /await (requireUser|getUser)\(/.test(code))
    .map(([, name = ""]) => name);
}

const gates = sources.flatMap(({ text }) => gatesIn(text));
const hasGate = (code: string) => gates.some((name) => code.includes(`await ${name}(`));
const checks = (code: string) => hasGate(code) || /await getUser\(|\/\/ Public: \S/.test(code);

/** The exported functions of a "use server" file that neither check nor say why they need not. */
function uncheckedActions(text: string): string[] {
  if (!/^["']use server["']/m.test(text)) return [];
  return text
    .split(/^export (?!type |interface )/m)
    .slice(1)
    .filter((action) => !checks(action) && !/^const \w+ = define\w*Action\(/.test(action))
    .map((action) => action.split("(")[0] ?? "");
}

it("finds an action that does not check", () => {
  const text = `"use server";
export async function a() { await requireUser("/"); }
export async function b() { await remove(); }`;
  expect(uncheckedActions(text)).toEqual(["async function b"]);
});

it("takes a function for a check only if it asks for the user", () => {
  const text = `export async function requireOwner() {\n  await requireUser("/");\n}
export async function requireTitle() {\n  await load();\n}`;
  expect(gatesIn(text)).toEqual(["requireOwner"]);
});

it("every server action checks the user, or has a `// Public: reason` comment inside", () => {
  const found = sources.flatMap(({ file, text }) =>
    uncheckedActions(text).map((action) => `${file}: ${action}`),
  );
  expect(found).toEqual([]);
});

it("every page and route handler in the (app) group checks the user itself", () => {
  const unchecked = sources.filter(({ file, text }) => {
    if (!file.startsWith("app/(app)/")) return false;
    if (/\/page\.tsx$/.test(file)) return !hasGate(text);
    return /\/route\.tsx?$/.test(file) && !checks(text);
  });
  expect(unchecked.map(({ file }) => file)).toEqual([]);
});
