import { expect, it, vi } from "vitest";
import { appLimits } from "@/lib/plan-limits/names";
import { formatMoney } from "./money";
import type { PaidPlan } from "./plan-types";
import { freePlan, paidPlans } from "./plans";
import { planProblems } from "./prices";
import * as examples from "./test-plans";
import { describeLimits } from "./wording";

vi.mock("@/generated/limits-in-use", () => ({ limitsInUse: ["files"] }));

it("finds no mistake in plans.ts", () => {
  expect(planProblems(freePlan, paidPlans)).toEqual([]);
});

it.each<[Partial<PaidPlan>, string]>([
  [{ id: "free" }, "Two plans have the id free."],
  [{ yearlyPrice: { lookupKey: "small_1", amount: 1 } }, "Two prices have the lookup key small_1."],
  [{ yearlyPrice: { lookupKey: "yearly", amount: 12.5 } }, "whole number of the smallest unit"],
  [{ price: { lookupKey: "a", amount: 1, currency: "USD", interval: "month" } }, "lower-case"],
  [{ price: { lookupKey: "a", amount: 1, currency: "usd", interval: "year" } }, "must be month"],
  [{ limits: { files: -1 } }, "The limit files of small"],
  [{ trialDays: 0.5 }, "trialDays of small"],
])("finds the mistake in %j", (change, problem) => {
  const paid = examples.paidPlans.slice(0, 1).map((plan) => ({ ...plan, ...change }));
  expect(planProblems(examples.freePlan, paid)).toEqual([expect.stringContaining(problem)]);
});

it.each([
  [1200, "usd", "$12"],
  [1250, "eur", "€12.50"],
  [1200, "jpy", "¥1,200"],
  [120000, "huf", "HUF\u00a01,200"],
])("shows %i %s as %s", (amount, currency, text) => {
  expect(formatMoney(amount, currency)).toBe(text);
});

it("lists a battery's limit only while the battery is installed", () => {
  const lines = describeLimits({ ...examples.freePlan, limits: { files: 2, projects: 3 } });
  expect(lines).toEqual("projects" in appLimits ? ["2 files", "3 projects"] : ["2 files"]);
});
