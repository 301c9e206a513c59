import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { copyApp, environmentFor } from "./copy";

function repoWith(...paths: string[]) {
  const root = mkdtempSync(join(tmpdir(), "e2e-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const path of ["node_modules/a/index.js", ...paths]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), path);
  }
  return { root, copy: join(root, ".data/e2e/1") };
}

test("E2E-1: the copy has the code, and none of the keys or data", () => {
  const own = [".env", ".env.local", ".env.production", ".data/pglite/base", ".next/BUILD_ID"];
  const { root, copy } = repoWith("src/a.ts", ...own);
  copyApp(root, copy);
  expect(readdirSync(copy).sort()).toEqual(["node_modules", "src"]);
});

test("each run starts afresh, and deletes nothing outside the copy", () => {
  const { root, copy } = repoWith(".data/pglite/base", ".data/e2e/1/.data/pglite/base");
  copyApp(root, copy);
  copyApp(root, copy);
  expect(readdirSync(copy)).toEqual(["node_modules"]);
  expect(existsSync(join(root, ".data/pglite/base"))).toBe(true);
  expect(existsSync(join(root, "node_modules/a/index.js"))).toBe(true);
});

test("the keys in .env.e2e are the copy's own", () => {
  const { root, copy } = repoWith(".env.e2e", ".env.local");
  copyApp(root, copy);
  expect(readFileSync(join(copy, ".env.local"), "utf8")).toBe(".env.e2e");
});

test("E2E-1: keys in the shell do not reach the copy", () => {
  vi.stubEnv("DATABASE_URL", "postgres://db.example.com/production");
  vi.stubEnv("APP_URL", "https://app.example.com");
  vi.stubEnv("TZ", "UTC");
  const environment = environmentFor("/repo", 3101);
  expect(environment).toMatchObject({ APP_URL: "http://localhost:3101", TZ: "UTC" });
  expect(JSON.stringify(environment)).not.toMatch(/(db|app)\.example\.com/);
});
