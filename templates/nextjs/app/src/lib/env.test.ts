import { expect, test, vi } from "vitest";
import { appUrl, missingRequiredKeys, unconfiguredServices } from "./env";

vi.mock("@/generated/env", () => ({
  envKeys: [
    { name: "DEMO_REQUIRED", required: true, service: "" },
    { name: "DEMO_KEY", required: false, service: "Demo" },
    { name: "DEMO_WEBHOOK", required: false, service: "Demo" },
  ],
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

test("a blank required key counts as missing", () => {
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
