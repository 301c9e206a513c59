import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { expect, it, vi } from "vitest";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { limitAction } from "@/lib/rate-limit";
import { ownedBy, storedUserId } from "./owner";
import { account, user } from "./schema";

vi.mock("@/generated/rate-counters", async () => ({
  rateCounters: [(await import("./counter")).countInDatabase],
}));

setUpTestDatabase();

async function userWithAccount() {
  const id = storedUserId(randomUUID());
  const db = getDb();
  await db.insert(user).values({ id, name: "Test", email: `${id}@example.com` });
  await db
    .insert(account)
    .values({ id, userId: id, accountId: id, providerId: "test", updatedAt: new Date() });
  return id;
}

it("ownedBy matches only the owner's rows, whatever else is asked for", async () => {
  const [ada, bo] = [await userWithAccount(), await userWithAccount()];
  const count = (id: string) => getDb().$count(account, ownedBy(account, ada, eq(account.id, id)));
  expect([await count(ada), await count(bo)]).toEqual([1, 0]);
  // @ts-expect-error AUTH-2: a plain string is not an owner
  ownedBy(account, String(bo));
});

it("without Redis, each user's calls are counted in the database", async () => {
  const limit = { name: "test", max: 2, windowSeconds: 600, whenDown: "refuse" } as const;
  const answers = await Promise.all(["a", "a", "a", "b"].map((who) => limitAction(limit, who)));
  expect(answers.filter(Boolean)).toEqual([
    { error: "Too many requests. Try again in 10 minutes." },
  ]);
});
