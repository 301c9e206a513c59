import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, expectTypeOf, test } from "vitest";
import type { EventName, EventProperties } from "./catalogue";
import { events } from "./events";

const EMITTED_NAME = /\bemit\(\s*\w+,\s*"([^"]+)"/g;

const sources = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((path) => /\.[cm]?[jt]sx?$/.test(path) && !path.includes(".test."))
  .map((path) => ({
    path: path.replaceAll(sep, "/"),
    text: readFileSync(join("src", path), "utf8"),
  }));

test("every event given to emit is in the catalogue (EVT-1)", () => {
  const names = sources.flatMap(({ text }) => [...text.matchAll(EMITTED_NAME)].map((m) => m[1]));
  expect(Object.keys(events)).toEqual(expect.arrayContaining(names));
});

// The type check fails here if an edit to events.ts widens the catalogue to any string.
test("names and properties are closed sets (EVT-1)", () => {
  expectTypeOf<"not_in_the_catalogue">().not.toExtend<EventName>();
  expectTypeOf<{ extra: string }>().not.toExtend<EventProperties<"$pageview">>();
});

test.each(Object.entries(events))("%s is well formed (EVT-2, EVT-4)", (name, event) => {
  expect(name).toMatch(/^(\$[a-z_]+|[a-z][a-z0-9]*(_[a-z0-9]+)+)$/);
  expect(event.description).not.toBe("");
  for (const [property, kind] of Object.entries(event.properties)) {
    expect(property).toMatch(/^[a-z][a-z0-9]*(_[a-z0-9]+)*$/);
    if (kind === "string") expect(property).not.toMatch(/(^|_)(email|phone|password|token)$/);
  }
});
