import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import nextEnv from "@next/env";
import { afterEach, beforeEach, expect, test } from "vitest";
import { appendMissingKeys } from "./env-file";

const blank = { local: "", secret: false, note: "" };
const url = { ...blank, name: "DEMO_URL", local: "http://localhost:3000", note: "Where." };
const secret = { ...blank, name: "DEMO_SECRET", secret: true };

let folder: string;
let path: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "env-file-"));
  path = join(folder, ".env.local");
});

afterEach(() => rmSync(folder, { recursive: true }));

/** The file as Next.js reads it. */
function parse() {
  const file = { path, contents: readFileSync(path, "utf8"), env: {} as Record<string, string> };
  nextEnv.processEnv([file], folder, console, true);
  nextEnv.resetEnv();
  return file.env;
}

test("writes local values and a random secret, and nothing on a second run", () => {
  expect(appendMissingKeys(path, [url, secret], {})).toEqual(["DEMO_URL", "DEMO_SECRET"]);
  expect(parse()).toEqual({
    DEMO_URL: url.local,
    DEMO_SECRET: expect.stringMatching(/^[\w-]{43}$/),
  });

  const first = readFileSync(path);
  expect(appendMissingKeys(path, [url, secret], parse())).toEqual([]);
  expect(readFileSync(path)).toEqual(first);
});

test.skipIf(process.platform === "win32")("makes a new file private", () => {
  appendMissingKeys(path, [secret], {});
  expect(statSync(path).mode & 0o077).toBe(0);
});

test.each([
  ["a BOM", Buffer.from("\uFEFFDEMO_URL=mine\n")],
  ["CRLF", Buffer.from("# note\r\nDEMO_URL=mine\r\n")],
  ["export", Buffer.from("export DEMO_URL = mine\n")],
  ["no final newline", Buffer.from("DEMO_URL=mine")],
  ["a commented-out key", Buffer.from("DEMO_URL=mine\n# DEMO_SECRET=old")],
  ["a key inside another's value", Buffer.from('DEMO_URL=mine\nPEM="a\nDEMO_SECRET=b\n"\n')],
  ["a blank secret", Buffer.from("DEMO_URL=mine\nDEMO_SECRET=\n")],
  ["bytes that are not UTF-8", Buffer.from("# caf\xe9\nDEMO_URL=mine\n", "latin1")],
])("keeps every byte of a file with %s", (_name, before) => {
  writeFileSync(path, before);
  expect(appendMissingKeys(path, [url, secret], parse())).toEqual(["DEMO_SECRET"]);
  expect(readFileSync(path).subarray(0, before.length)).toEqual(before);
  expect(parse()).toMatchObject({
    DEMO_URL: "mine",
    DEMO_SECRET: expect.stringMatching(/^.{43}$/),
  });
});

test("follows the file's line endings", () => {
  writeFileSync(path, "A=1\r\nB=2");
  appendMissingKeys(path, [url], parse());
  expect(readFileSync(path, "utf8")).not.toMatch(/[^\r]\n/);
});

test("leaves a key that was emptied on purpose", () => {
  expect(appendMissingKeys(path, [url], { DEMO_URL: "" })).toEqual([]);
});

test.each(["App <hi@example.com>", "a #b", "it's", "pa$word"])("Next.js reads back %s", (local) => {
  appendMissingKeys(path, [{ ...url, local }], {});
  expect(parse().DEMO_URL).toBe(local);
});

test("refuses UTF-16 and leaves it alone", () => {
  const before = Buffer.from("\uFEFFA=1\r\n", "utf16le");
  writeFileSync(path, before);
  expect(() => appendMissingKeys(path, [url], {})).toThrow("UTF-8");
  expect(readFileSync(path)).toEqual(before);
});
