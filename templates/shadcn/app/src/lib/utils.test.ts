import { expect, test } from "vitest";
import { cn } from "./utils";

test("keeps one of the design's text sizes beside a colour", () => {
  expect(cn("text-title", "text-primary")).toBe("text-title text-primary");
});

test("lets a caller override the design's sizes and shapes", () => {
  expect(
    cn("p-card rounded-card shadow-card text-heading", "p-0 rounded-none shadow-none text-sm"),
  ).toBe("p-0 rounded-none shadow-none text-sm");
});
