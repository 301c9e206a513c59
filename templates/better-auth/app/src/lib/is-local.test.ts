import { expect, it, vi } from "vitest";
import { isLocal } from "./is-local";

it.each([
  ["production", "https://app.example.com", false],
  ["production", "https://localhost.example.com", false],
  ["production", "http://localhost:3000", true],
  ["development", "https://tunnel.example.com", true],
])("in %s at %s is %s", (mode, url, expected) => {
  vi.stubEnv("NODE_ENV", mode as "production");
  vi.stubEnv("APP_URL", url);
  expect(isLocal()).toBe(expected);
});
