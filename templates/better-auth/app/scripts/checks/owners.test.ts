import { expect, test } from "vitest";
import * as schema from "@/generated/schema";
import { findUnscopedQueries, ownedTables } from "./owners";
import { readSources } from "./sources";

/** Code that finds out who is calling, and code behind `requireAdmin`, read across all users. */
const SPANS_USERS = /^src\/lib\/auth\/|\/admin\/|\/testing\.ts$|\.css$/;

test("every query on a table that has an owner filters by that owner", () => {
  const tables = ownedTables(schema);
  expect([...tables.keys()]).toContain("session");
  const found = [...readSources()]
    .filter(([path]) => !SPANS_USERS.test(path))
    .flatMap(([path, source]) => findUnscopedQueries(path, source, tables));
  expect(found, found.join("\n")).toEqual([]);
});
