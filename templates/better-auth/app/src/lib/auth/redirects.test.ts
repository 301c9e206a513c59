import { expect, it } from "vitest";
import { safeNext, withNext } from "./redirects";

it.each(["/settings", "/notes/1?tab=a%20b#top"])("keeps the path %s", (path) => {
  expect(safeNext(path)).toBe(path);
  const link = new URL(withNext("/sign-in", path), "https://app.invalid");
  expect(link.searchParams.get("next")).toBe(path);
});

it.each([
  "https://other.invalid",
  "//other.invalid",
  "/\\other.invalid",
  "/\t/other.invalid",
  "/.//other.invalid",
  "/a/..//other.invalid",
  "javascript:void(0)",
  "//",
  "",
  undefined,
  [["/a", "/b"]],
])("turns %j into the dashboard", (value) => {
  expect(safeNext(value)).toBe("/dashboard");
});
