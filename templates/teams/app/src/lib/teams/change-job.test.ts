import { randomUUID } from "node:crypto";
import { expect, it, vi } from "vitest";
import { setUpTestDatabase } from "@/lib/db/testing";
import { allJobs } from "@/lib/jobs/all";
import { runDueJobs } from "@/lib/jobs/run";
import { inTestRequest } from "@/lib/test-request";
import { announceChange } from "./changes";

const changed = vi.hoisted(() => vi.fn());
vi.mock("@/generated/team-observers", () => ({ teamObservers: [{ changed }] }));
vi.mock("@/lib/report-error", () => ({ reportServerError() {} }));

setUpTestDatabase();

it("passes a change on again only if that failed", async () => {
  const [fine, failing] = [randomUUID(), randomUUID()];
  await inTestRequest({}, async () => announceChange(fine));
  changed.mockRejectedValueOnce(new Error("down"));
  await inTestRequest({}, async () => announceChange(failing));
  expect(await runDueJobs(allJobs())).toBe(1);
  expect(changed.mock.calls).toEqual([[fine], [failing], [failing]]);
});
