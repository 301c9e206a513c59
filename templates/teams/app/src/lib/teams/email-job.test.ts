import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { beforeEach, expect, it, vi } from "vitest";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { allJobs } from "@/lib/jobs/all";
import { runDueJobs } from "@/lib/jobs/run";
import { dropInvitation, listInvitations } from "./invitations";
import { inviteAs, newTeam } from "./testing";

const send = vi.hoisted(() => vi.fn());
vi.mock("@/lib/auth/session", () => ({ requireUser: vi.fn() }));
vi.mock("@/lib/mail", () => ({ sendMail: send }));
vi.mock("@/lib/report-error", () => ({ reportServerError() {} }));
vi.mock("@/generated/plan-sources", () => ({ planSources: [] }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("next/cache", () => ({ refresh() {} }));

setUpTestDatabase();
beforeEach(() => {
  vi.stubEnv("APP_URL", "http://app.localhost");
  vi.stubEnv("BETTER_AUTH_SECRET", randomUUID());
  send.mockReset().mockRejectedValueOnce(new Error("down"));
});

it("sends the same link again, and stores nothing that works as one", async () => {
  const owner = await newTeam();
  const { delivery, email, token } = await inviteAs(owner);
  expect(delivery).toBe("retrying");
  const { rows } = await getDb().execute(sql`select data from pgboss.job`);
  expect(rows).toHaveLength(1);
  expect(JSON.stringify(rows)).not.toContain(token);

  await runDueJobs(allJobs());
  expect(send).toHaveBeenCalledTimes(2);
  expect(send.mock.lastCall).toMatchObject([{ to: email, text: expect.stringContaining(token) }]);
  expect(await listInvitations(owner)).toMatchObject([{ emailFailed: false }]);
});

it("sends nothing once the invitation is withdrawn", async () => {
  const owner = await newTeam();
  const { id = "" } = await inviteAs(owner);
  await dropInvitation(owner, id);
  expect(await runDueJobs(allJobs())).toBe(1);
  expect(send).toHaveBeenCalledTimes(1);
});
