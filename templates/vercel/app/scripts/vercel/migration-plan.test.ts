import { expect, test } from "vitest";
import { databaseName, shouldMigrate } from "./migration-plan";

const nameOf = (url: string) => databaseName(new URL(url));
const live = nameOf("postgres://app:hunter2@live.db.example/app");
const copy = nameOf("postgres://app:hunter2@copy.db.example/app");

test("a database has one name, with no password in it", () => {
  expect(nameOf("postgresql://other:pw@LIVE-pooler.db.example:6543/app?ssl=true")).toBe(live);
  expect(live).not.toContain("hunter2");
  expect(nameOf("postgres://postgres.one@pool.example/postgres")).not.toBe(
    nameOf("postgres://postgres.two@pool.example/postgres"),
  );
});

test("until production's database is named, only production migrates", () => {
  expect(shouldMigrate("production", live, "")).toBe(true);
  for (const environment of ["preview", "development", undefined]) {
    expect(shouldMigrate(environment, live, "")).toBe(false);
  }
});

test("once it is named, a preview migrates any other", () => {
  expect(shouldMigrate("production", live, live)).toBe(true);
  expect(shouldMigrate("preview", copy, live)).toBe(true);
  expect(shouldMigrate(undefined, copy, live)).toBe(false);
  expect(() => shouldMigrate("preview", live, live)).toThrow("production's DATABASE_URL");
});

test("a name that is mistyped or out of date stops the build", () => {
  expect(() => shouldMigrate("preview", live, live.slice(1))).toThrow("mistyped");
  expect(() => shouldMigrate("preview", live, "live.db.example/app")).toThrow("mistyped");
  expect(() => shouldMigrate("production", copy, live)).toThrow(copy);
});
