import { expect, test, vi } from "vitest";
import { appUrl, isDeployed, missingRequiredKeys, unconfiguredServices, usesStandIn } from "./env";

vi.mock("@/generated/env", () => ({
  envKeys: [
    { name: "DEMO_REQUIRED", required: true, service: "" },
    { name: "DEMO_DEPLOYED", requiredWhenDeployed: true, unless: "DEMO_HOST", service: "" },
    { name: "DEMO_KEY", required: false, service: "Demo" },
    { name: "DEMO_WEBHOOK", required: false, service: "Demo" },
  ].map((key) => ({ ...key, requiredWith: [] })),
}));

test.each([
  ["http://localhost:3000", "3001", "http://localhost:3001"],
  ["http://localhost:3000", undefined, "http://localhost:3000"],
  ["http://localhost:8080", "3001", "http://localhost:8080"],
  ["https://example.com/", "3001", "https://example.com"],
])("APP_URL %s on port %s is %s", (value, port, expected) => {
  vi.stubEnv("APP_URL", value);
  vi.stubEnv("PORT", port);
  expect(appUrl()).toBe(expected);
});

test.each(["", "example.com", "localhost:3000"])("refuses %j as APP_URL", (value) => {
  vi.stubEnv("APP_URL", value);
  expect(appUrl).toThrow("APP_URL");
});

test.each([
  ["http://localhost:3000", false],
  [" HTTP://LocalHost ", false],
  ["https://shop.localhost", false],
  ["http://127.0.0.2:8080", false],
  ["http://[0:0:0:0:0:0:0:1]:3000", false],
  ["https://example.com", true],
  ["http://192.168.1.20:3000", true],
  ["https://localhost.example.com", true],
  ["https://127.0.0.1.example.com", true],
  ["https://localhost@example.com", true],
  ["not an address", true],
])("at %j, deployed is %s, and only a local app gets a stand-in", (value, deployed) => {
  vi.stubEnv("APP_URL", value);
  vi.stubEnv("DEMO_STAND_IN", "true");
  for (const mode of ["development", "production"] as const) {
    vi.stubEnv("NODE_ENV", mode);
    expect([isDeployed(), usesStandIn("DEMO_STAND_IN")]).toEqual([deployed, !deployed]);
  }
});

test("a production build with no APP_URL counts as deployed", () => {
  vi.stubEnv("APP_URL", "");
  expect(isDeployed()).toBe(false);
  vi.stubEnv("NODE_ENV", "production");
  expect(isDeployed()).toBe(true);
});

test("a key can be required of a deployed app alone, unless its host sets another", () => {
  vi.stubEnv("DEMO_REQUIRED", "value");
  vi.stubEnv("APP_URL", "http://localhost:3000");
  expect(missingRequiredKeys()).toEqual([]);
  vi.stubEnv("APP_URL", "https://example.com");
  expect(missingRequiredKeys().map((key) => key.name)).toEqual(["DEMO_DEPLOYED"]);
  vi.stubEnv("DEMO_HOST", "value");
  expect(missingRequiredKeys()).toEqual([]);
});

test("a blank required key counts as missing", () => {
  vi.stubEnv("APP_URL", "http://localhost:3000");
  vi.stubEnv("DEMO_REQUIRED", " ");
  expect(missingRequiredKeys().map((key) => key.name)).toEqual(["DEMO_REQUIRED"]);
  vi.stubEnv("DEMO_REQUIRED", "value");
  expect(missingRequiredKeys()).toEqual([]);
});

test("a service is not set up until all its keys are", () => {
  vi.stubEnv("DEMO_KEY", "value");
  expect(unconfiguredServices()).toEqual([{ service: "Demo", keys: ["DEMO_WEBHOOK"] }]);
  vi.stubEnv("DEMO_WEBHOOK", "value");
  expect(unconfiguredServices()).toEqual([]);
});
