import { expect, it, vi } from "vitest";
import { getDb } from "./index";
import { describeTarget, migrationTarget, queryTarget, targetFrom } from "./target";

it("never falls back to the embedded database", () => {
  vi.stubEnv("DATABASE_URL", "");
  expect(getDb).toThrow("DATABASE_URL is not set");
});

it("refuses to hand out the database during a build", () => {
  vi.stubEnv("DATABASE_URL", "postgres://app@db.invalid/app");
  vi.stubEnv("NEXT_PHASE", "phase-production-build");
  expect(getDb).toThrow("The build must not use the database");
});

it.each(["mysql://app:hunter2@db.invalid/app", "postgres://app:hunter2@[/app", "pglite:"])(
  "refuses %s without repeating it",
  (value) => {
    vi.stubEnv("DATABASE_URL", value);
    expect(() => targetFrom("DATABASE_URL")).toThrow(/^(?!.*hunter2).*not a database address/);
  },
);

it.each([
  ["postgres://app:pw@ep-a-pooler.db.invalid/app", "ep-a.db.invalid/app as app"],
  ["postgres://app:pw@ep-b-pooler.db.invalid/app", "ep-b-pooler.db.invalid/app as app"],
  ["postgres://app:pw@ep-a-pooler.db.invalid/other", "ep-a-pooler.db.invalid/other as app"],
  ["postgres://app.other:pw@ep-a.db.invalid/app", "ep-a.db.invalid/app as app.other"],
  ["pglite:here", "the embedded database in here"],
])("migrates the database that DATABASE_URL names: %s", (value, expected) => {
  vi.stubEnv("DATABASE_URL", value);
  vi.stubEnv("DATABASE_URL_UNPOOLED", "postgres://app:pw@ep-a.db.invalid/app");
  expect(describeTarget(migrationTarget())).toBe(expected);
});

it("queries through the read-only login when there is one", () => {
  vi.stubEnv("DATABASE_URL", "postgres://app:pw@db.invalid/app");
  vi.stubEnv("DATABASE_URL_READONLY", "postgres://app_readonly:pw@db.invalid/app");
  expect(describeTarget(queryTarget())).toBe("db.invalid/app as app_readonly");
});
