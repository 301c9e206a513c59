// ADMIN-1 and ADMIN-2, as far as text can show them.
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";

const sources = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((file) => /\.tsx?$/.test(file) && !file.includes(".test."))
  .map((file) => ({ file: file.replaceAll("\\", "/"), text: readFileSync(`src/${file}`, "utf8") }));

it("every page, route and action in an admin folder calls requireAdmin", () => {
  const unchecked = sources
    .filter(({ file }) => file.includes("/admin/"))
    .flatMap(({ file, text }) => {
      const waysIn = /^["']use server["']/m.test(text)
        ? text.split(/^export (?!type |interface )/m).slice(1)
        : [text].filter(() => /\/(page|route)\.tsx?$/.test(file));
      return waysIn
        .filter((code) => !/await requireAdmin\(|caller: requireAdmin,/.test(code))
        .map(() => file);
    });
  expect(unchecked).toEqual([]);
});

it("no code that a request can reach makes an admin", () => {
  const granting = sources.filter(({ text }) => /\bgrantAdmin\b|insert\(siteAdmin\)/.test(text));
  expect(granting.map(({ file }) => file)).toEqual(["lib/admin/standing.ts"]);
});
