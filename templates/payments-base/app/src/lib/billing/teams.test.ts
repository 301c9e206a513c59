// A team's billing, through the real actions, against the mock of the installed vendor.
import { eq } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { provider } from "@/generated/payment-provider";
import { vendor } from "@/generated/vendor-mock";
import { callAs, createTestUser } from "@/lib/actions/testing";
import { user as userTable } from "@/lib/auth/schema";
import { postToAuth, testPassword } from "@/lib/auth/testing";
import { getDb } from "@/lib/db";
import { findTeamAccess, type TeamAccess } from "@/lib/teams/access";
import {
  acceptInvitation,
  changeRole,
  deleteTeam,
  invite,
  leaveTeam,
  removeMember,
} from "@/lib/teams/actions";
import { issueInvitation } from "@/lib/teams/invitations";
import { tellObservers } from "@/lib/teams/observers";
import { teamMember } from "@/lib/teams/schema";
import { createTestTeam } from "@/lib/teams/testing";
import { openTeamPortal } from "./actions";
import { buyerOf } from "./buyer";
import { cancelRenewals, renewalOf } from "./cancel";
import { createPrices } from "./create-prices";
import { findCustomer, updateCustomer } from "./customers";
import { standingFor } from "./standing";
import { currentPlan } from "./subscriptions";
import { retryTeams, syncOwnedTeams } from "./team-sync";
import { freePlan, paidPlans } from "./test-plans";
import {
  beforeEachReply,
  choose,
  notify,
  pay,
  planOf,
  recover,
  setUpVendorTests,
  subscribe,
  type TestUser,
  troubles,
} from "./testing";
import { wasTrialRefused } from "./trial";
import { describeOffer } from "./wording";

const queues = vi.hoisted((): ((...job: unknown[]) => Promise<unknown>)[] => []);
vi.mock("@/generated/job-queues", () => ({ jobQueues: queues }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("@/generated/server-error-reporters", () => ({ serverErrorReporters: [] }));
vi.mock("@/lib/mail", () => ({ canSendMail: () => false, sendMail: async () => {} }));
vi.mock("./plans", () => import("./test-plans"));

const notOwner = { error: expect.stringContaining("Only an owner") };
let owner: TestUser;
let admin: TestUser;
let team: TeamAccess;
let teamId: string;

setUpVendorTests();
afterEach(() => void vi.useRealTimers());
beforeEach(async () => {
  queues.length = 0;
  [owner, admin] = [await createTestUser(), await createTestUser()];
  team = await createTestTeam({ owner, admin });
  teamId = team.teamId;
});

const buy = (plan = "large") => subscribe(owner, { plan, teamId });
const seats = (customer: string) => vendor.newest(customer).quantity;
const memberId = async ({ id }: TestUser) => (await findTeamAccess(id, teamId))?.memberId ?? "";
const deleteIt = (by = owner) => callAs(by, () => deleteTeam(teamId, { confirmation: "Team" }));
const deleteAccount = ({ cookie }: TestUser) =>
  callAs(null, () => postToAuth("/delete-user", { password: testPassword }, { cookie }));

async function invited() {
  const guest = await createTestUser();
  const issued = await issueInvitation(team, guest.email, "member");
  if ("error" in issued) throw new Error(issued.error);
  return { ...guest, join: () => callAs(guest, () => acceptInvitation(issued.token)) };
}

async function setRole(by: TestUser, of: TestUser, role: "owner" | "member") {
  const id = await memberId(of);
  expect(await callAs(by, () => changeRole(teamId, id, { role }))).toEqual({});
}

describe("a team's plan", () => {
  it("reaches its members while they are members, and nobody else", async () => {
    const outsider = await createTestUser();
    await buy();
    expect(await Promise.all([owner, admin, outsider].map(planOf))).toEqual([
      "large",
      "large",
      "free",
    ]);
    expect((await standingFor(admin.id)).detail).toContain("Through the team");
    await callAs(admin, () => leaveTeam(teamId));
    expect(await planOf(admin)).toBe("free");
  });

  it("leaves personal subscriptions as they are, and the higher plan counts", async () => {
    const own = await subscribe(owner, { plan: "large" });
    expect([(await currentPlan(team)).id, await planOf(admin)]).toEqual(["free", "free"]);
    await buy("small");
    expect([await planOf(owner), await planOf(admin), seats(own)]).toEqual(["large", "small", 1]);
  });

  it("is managed only by its owners", async () => {
    await buy();
    vendor.api.requests.length = 0;
    for (const other of [admin, await createTestUser()]) {
      expect(await choose(other, { plan: "small", teamId })).toEqual(notOwner);
      expect(await callAs(other, () => openTeamPortal(teamId))).toEqual(notOwner);
    }
    expect(await deleteIt(admin)).toHaveProperty("error");
    expect(vendor.api.requests).toEqual([]);
    expect(await callAs(owner, () => openTeamPortal(teamId))).toHaveProperty("redirect");
  });

  it("limits its size, also when invitations are sent at once or accepted after a downgrade", async () => {
    const send = (_: unknown, n: number) =>
      callAs(owner, () => invite(teamId, { email: `${n}@example.com`, role: "member" }));
    const answers = await Promise.all(Array.from({ length: 6 }, send));
    const upgrade = { label: "Upgrade to Small", href: `/teams/${teamId}/billing` };
    const refusal = { error: expect.stringContaining("3 team members"), upgrade };
    expect(answers.filter((answer) => "error" in answer)).toEqual(Array(5).fill(refusal));

    const customer = await buy();
    const guests = [await invited(), await invited(), await invited()];
    vendor.change(customer, "ended");
    await notify(customer);
    const joins = await Promise.all(guests.map((guest) => guest.join()));
    expect(joins.filter((answer) => "redirect" in answer)).toHaveLength(1);
  });

  it("has no second trial in a new team", async () => {
    expect(vendor.newest(await buy("small")).status).toBe("trialing");
    await deleteIt();
    ({ teamId } = await createTestTeam({ owner }));
    expect(vendor.newest(await buy("small")).status).toBe("active");
  });

  it("has no trial beside its owner's own, even before that one's webhook has come", async () => {
    await pay(owner, { plan: "small" });
    expect(vendor.newest(await buy("small")).status).toBe("active");
  });

  it.runIf(provider.closeCheckouts)("ends its owner's other checkouts for a trial", async () => {
    await choose(owner, { plan: "small" });
    vendor.api.requests.length = 0;
    expect(vendor.newest(await buy("small")).status).toBe("trialing");
    expect(vendor.api.requests.filter(({ route }) => route.endsWith("/expire"))).toHaveLength(1);
  });
});

describe("trial checkouts that are open side by side", () => {
  let customers: [own: string, teams: string];
  const statuses = () => customers.map((customer) => vendor.newest(customer).status);

  beforeEach(async () => {
    // As when the two requests overlap, so that neither finds the other's checkout to close.
    await choose(owner, { plan: "small" });
    const own = (await findCustomer(owner.id))?.id ?? "";
    await updateCustomer(own, { checkoutPending: false });
    customers = [own, await pay(owner, { plan: "small", teamId })];
    vendor.pay(own);
  });

  it("give one trial, also when their webhooks come at once and again", async () => {
    await Promise.all(customers.map(notify));
    await Promise.all(customers.map(notify));
    expect(statuses().sort()).toEqual(["canceled", "trialing"]);
    const refused = [await wasTrialRefused(owner.id), await wasTrialRefused(team)];
    expect(refused).toEqual(statuses().map((status) => status === "canceled"));
  });

  it("give no second one after the first has ended and its buyer has gone", async () => {
    vendor.change(customers[0], "ended");
    await notify(customers[0]);
    await getDb().delete(userTable).where(eq(userTable.id, owner.id));
    await notify(customers[1]);
    expect(statuses()).toEqual(["canceled", "canceled"]);
  });

  it("grant nothing for the second while the vendor will not end it", async () => {
    await notify(customers[0]);
    vi.spyOn(provider, "cancelSubscription").mockRejectedValueOnce(new Error("down"));
    await expect(notify(customers[1])).rejects.toThrow("down");
    expect([await planOf(admin), (await standingFor(team)).badge?.label]).toEqual([
      "free",
      "No trial",
    ]);
    await notify(customers[1]);
    expect(statuses()).toEqual(["trialing", "canceled"]);
    expect(vendor.newest(await buy("small")).status).toBe("active");
    expect(await wasTrialRefused(team)).toBe(false);
  });
});

it("promises a trial only for the accounts that would get one", async () => {
  const [small] = paidPlans;
  const offer = async () => small && describeOffer(small, small.price, await buyerOf(owner.id));
  expect(await offer()).toBe("$5 per month, after a 7-day free trial.");
  vendor.change(await buy("large"), "ended");
  await notify((await findCustomer(team))?.id ?? "");
  expect(await offer()).toContain("applies only if you buy it for yourself.");
  await subscribe(owner, { plan: "small" });
  expect(await offer()).toBe("$5 per month.");
});

describe("seats", () => {
  it("follow the members, also when many come and go at once among webhooks", async () => {
    const customer = await buy();
    expect(seats(customer)).toBe(2);
    const guests = await Promise.all(Array.from({ length: 8 }, invited));
    expect(seats(customer)).toBe(2);
    const id = await memberId(admin);
    await Promise.all([
      ...guests.flatMap((guest) => [guest.join(), notify(customer).catch(() => notify(customer))]),
      callAs(owner, () => removeMember(teamId, id)),
    ]);
    expect([seats(customer), (await findCustomer(team))?.retryAt]).toEqual([9, null]);
  });

  it("end right when a slow server writes an old number over another server's newer one", async () => {
    const other = await vi.importActual<typeof import("./team-sync")>("./team-sync?other-server");
    const customer = await buy();
    const [first, second] = [await invited(), await createTestUser()];
    const { setQuantity } = provider;
    vi.spyOn(provider, "setQuantity").mockImplementationOnce(async (id, quantity) => {
      await getDb().insert(teamMember).values({ teamId, userId: second.id, role: "member" });
      await other.syncTeam(teamId);
      expect([quantity, seats(customer)]).toEqual([3, 4]);
      return setQuantity(id, quantity);
    });
    await first.join();
    expect([seats(customer), (await findCustomer(team))?.retryAt]).toEqual([4, null]);
  });

  it.each([
    ["on the next invoice", "month", false],
    ["at once", "year", true],
  ])("are charged %s if the price is for a %s", async (_, interval, isAtOnce) => {
    const large = paidPlans.at(-1) ?? freePlan;
    large.yearlyPrice = { lookupKey: "large_yearly", amount: 9000 };
    onTestFinished(() => void delete large.yearlyPrice);
    await createPrices(provider, { freePlan, paidPlans }, () => {});
    const customer = await subscribe(owner, { plan: "large", interval, teamId });
    await (await invited()).join();
    expect([seats(customer), vendor.wasInvoicedAtOnce()]).toEqual([3, isAtOnce]);
  });

  it("count somebody who joined during checkout", async () => {
    const guest = await invited();
    await choose(owner, { plan: "large", teamId });
    await guest.join();
    const customer = (await findCustomer(team))?.id ?? "";
    vendor.pay(customer);
    await notify(customer);
    expect(seats(customer)).toBe(3);
  });

  it("multiply no flat price, not even a former one of a plan that is now per seat", async () => {
    const flat = paidPlans.slice(-1).map((plan) => ({
      ...plan,
      price: { ...plan.price, lookupKey: "flat", formerLookupKeys: [], perSeat: false },
    }));
    await createPrices(provider, { freePlan, paidPlans: flat }, () => {});
    const customer = await buy();
    vendor.change(customer, { lookupKey: "flat" });
    await notify(customer);
    await (await invited()).join();
    expect([seats(customer), await planOf(admin)]).toEqual([1, "large"]);
  });

  it.each(troubles)("catch up, with no job queue, after the vendor %s", async (_, trouble) => {
    const customer = await buy();
    const guest = await invited();
    trouble();
    expect(await guest.join()).toEqual({ redirect: `/teams/${teamId}` });
    expect([await planOf(guest), seats(customer)]).toEqual(["large", 2]);
    recover();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31_000 });
    await retryTeams();
    expect([seats(customer), (await findCustomer(team))?.retryAt]).toEqual([3, null]);
  });

  it("catch up at anybody's webhook", async () => {
    const [customer, other] = [await buy(), await pay(admin, { plan: "small" })];
    vendor.refuse(429);
    await callAs(admin, () => leaveTeam(teamId));
    recover();
    await updateCustomer(customer, { retryAt: new Date(0) });
    await notify(other);
    expect(seats(customer)).toBe(1);
  });

  it("are left to the job queue too, where there is one", async () => {
    const enqueue = vi.fn(async () => {});
    queues.push(enqueue);
    const customer = await buy();
    vendor.refuse(429);
    await callAs(admin, () => leaveTeam(teamId));
    expect(enqueue.mock.calls).toEqual([["team-changed", { teamId }]]);
    await expect(tellObservers({ teamId })).rejects.toThrow();
    recover();
    await tellObservers({ teamId });
    expect(seats(customer)).toBe(1);
  });
});

describe("a former owner", () => {
  it.each<[string, () => Promise<unknown>]>([
    ["steps down", () => setRole(owner, owner, "member")],
    ["is demoted", () => setRole(admin, owner, "member")],
    ["leaves", () => callAs(owner, () => leaveTeam(teamId))],
    ["deletes their account", () => deleteAccount(owner)],
  ])("who %s gets no invoice and no portal, and the plan stays", async (_, go) => {
    const customer = await buy();
    await setRole(owner, admin, "owner");
    expect(vendor.recipients(customer)).toEqual([owner.email]);
    await go();
    expect(vendor.recipients(customer)).toEqual([admin.email]);
    expect(JSON.stringify(await callAs(owner, () => openTeamPortal(teamId)))).not.toContain(
      "portal",
    );
    expect(await callAs(admin, () => openTeamPortal(teamId))).toHaveProperty("redirect");
    expect(await planOf(admin)).toBe("large");
  });

  it("is taken off the invoices once the vendor is back", async () => {
    const customer = await buy();
    await setRole(owner, admin, "owner");
    vendor.refuse(429);
    await callAs(owner, () => leaveTeam(teamId));
    recover();
    await notify(customer);
    expect([vendor.recipients(customer), seats(customer)]).toEqual([[admin.email], 1]);
  });

  it("gets no portal that was being opened when they lost the role", async () => {
    const customer = await buy();
    await setRole(owner, admin, "owner");
    beforeEachReply(async () => {
      beforeEachReply(undefined);
      await setRole(admin, owner, "member");
    });
    expect(await callAs(owner, () => openTeamPortal(teamId))).toEqual(notOwner);
    expect(vendor.recipients(customer)).toEqual([admin.email]);
  });
});

it("sends a team's invoices to its owner's new address", async () => {
  const customer = await buy();
  const email = `new-${owner.email}`;
  await getDb().update(userTable).set({ email }).where(eq(userTable.id, owner.id));
  await callAs(null, () => syncOwnedTeams(owner.id));
  expect(vendor.recipients(customer)).toEqual([email]);
});

it("lets a suspended owner stop a team's renewals, unless it has another owner", async () => {
  await buy();
  await setRole(owner, admin, "owner");
  expect((await renewalOf(owner.id)).canCancel).toBe(false);
  await setRole(owner, admin, "member");
  expect((await renewalOf(owner.id)).summary).toContain("for “Team” renews on");
  await cancelRenewals(owner.id);
  expect((await standingFor(team)).badge?.label).toBe("Ending");
});

describe("deleting", () => {
  it("a team ends even a subscription that we have not heard of", async () => {
    const customer = await pay(owner, { plan: "large", teamId });
    expect(await deleteIt()).toEqual({ redirect: "/teams" });
    expect([vendor.newest(customer).status, await findCustomer(team)]).toEqual([
      "canceled",
      undefined,
    ]);
  });

  it("the account of a team's last member ends the team's subscription", async () => {
    const customer = await buy();
    expect(await deleteAccount(admin)).toMatchObject({ status: 200 });
    expect(vendor.newest(customer)).toEqual({ status: "active", quantity: 1 });
    expect(await deleteAccount(owner)).toMatchObject({ status: 200 });
    expect(vendor.newest(customer).status).toBe("canceled");
  });

  it.each(troubles)("waits while the vendor %s", async (_, trouble) => {
    await buy();
    await callAs(admin, () => leaveTeam(teamId));
    trouble();
    expect(await deleteIt()).toEqual({ error: expect.stringContaining("the team stays") });
    expect(await deleteAccount(owner)).toMatchObject({ code: "CLEANUP_FAILED" });
    expect(await planOf(owner)).toBe("large");
  });
});
