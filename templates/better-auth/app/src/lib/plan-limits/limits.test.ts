import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { beforeEach, expect, it, vi } from "vitest";
import { verification } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { checkFeature, enforceLimit, limitOf } from "./index";
import type { FeatureName, PlanChoices } from "./types";

const sources = vi.hoisted((): (() => Promise<PlanChoices>)[] => []);
vi.mock("@/generated/plan-sources", () => ({ planSources: sources }));
// Its own names, so that editing the real ones does not break these tests.
vi.mock("./names", () => ({ appLimits: {}, appFeatures: { reports: "Reporting" } }));

const reports = "reports" as FeatureName;
const limit = { name: "files", fallback: 4 } as const;
const higher = [
  { name: "Small", href: "/small", limits: { files: 2 } },
  { name: "Large", href: "/large", limits: { files: Infinity }, unlocks: [reports] },
];
const toLarge = { label: "Upgrade to Large", href: "/large" };
let userId: string;

setUpTestDatabase();
beforeEach(() => {
  userId = randomUUID();
  sources.length = 0;
});

const onPlan = (plan: PlanChoices["plan"]) => sources.push(async () => ({ plan, higher }));

function addOne() {
  return getDb().transaction(async (tx) => {
    const count = () => tx.$count(verification, eq(verification.value, userId));
    const refusal = await enforceLimit(tx, userId, limit, count);
    if (refusal) return refusal;
    const id = randomUUID();
    await tx
      .insert(verification)
      .values({ id, identifier: id, value: userId, expiresAt: new Date() });
  });
}

const refusalsOfTwelve = async () =>
  (await Promise.all(Array.from({ length: 12 }, addOne))).filter(Boolean);

it("gives the last place to one request, and offers the lowest plan with room", async () => {
  onPlan({ name: "Free", limits: { files: 2 } });
  const refusal = { error: "The Free plan includes 2 files.", upgrade: toLarge };
  expect(await refusalsOfTwelve()).toEqual(Array(10).fill(refusal));
});

it("uses the fallback, and has every feature, in an app without plans", async () => {
  expect(await refusalsOfTwelve()).toEqual(Array(8).fill({ error: "The limit is 4 files." }));
  expect(await checkFeature(userId, reports)).toBeUndefined();
});

it.each([
  [undefined, 4],
  [0, 0],
  [Infinity, Infinity],
])("takes a plan's limit of %s as %s", async (files, max) => {
  onPlan({ name: "Free", limits: { files } });
  expect(await limitOf(userId, limit)).toBe(max);
  expect(await refusalsOfTwelve()).toHaveLength(Math.max(0, 12 - max));
});

it("lets only a plan that unlocks a feature use it", async () => {
  onPlan({ name: "Free" });
  const error = "Reporting is not part of the Free plan.";
  expect(await checkFeature(userId, reports)).toEqual({ error, upgrade: toLarge });
  sources.length = 0;
  onPlan({ name: "Large", unlocks: [reports] });
  expect(await checkFeature(userId, reports)).toBeUndefined();
});
