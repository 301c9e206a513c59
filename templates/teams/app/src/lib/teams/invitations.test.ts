import { randomUUID } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { user } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { outsideTransaction } from "@/lib/db/pooled-drizzle";
import { onPostgres, setUpTestDatabase } from "@/lib/db/testing";
import type { TeamAccess } from "./access";
import { leaveAllTeams } from "./account-deletion";
import { acceptInvitation, withdrawInvitation } from "./actions";
import { issueInvitation, listInvitations } from "./invitations";
import { describeInvitation, redeemInvitation } from "./joining";
import { teamLimits } from "./limits";
import { dropMember, listMembers, lockTeam, setRole } from "./members";
import { joinRefusals } from "./refusals";
import type { Role } from "./roles";
import { teamInvitation, teamInvitationQuota, teamMember } from "./schema";
import {
  actAs,
  inviteAs,
  join,
  newAddress,
  newTeam,
  newUser,
  redirected,
  refused,
  roleOf,
} from "./testing";

const fake = vi.hoisted(() => ({ lockout: vi.fn(), send: vi.fn(), report: vi.fn() }));
vi.mock("@/lib/auth/session", () => ({ requireUser: vi.fn() }));
vi.mock("@/lib/mail", () => ({ sendMail: fake.send }));
vi.mock("@/lib/report-error", () => ({ reportServerError: fake.report }));
vi.mock("@/generated/lockouts", () => ({ lockouts: [fake.lockout] }));
vi.mock("@/generated/job-queues", () => ({ jobQueues: [] }));
vi.mock("@/generated/plan-sources", () => ({ planSources: [] }));
vi.mock("@/generated/team-observers", () => ({ teamObservers: [] }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("next/cache", () => ({ refresh() {} }));

setUpTestDatabase();
beforeEach(() => {
  vi.resetAllMocks();
  vi.stubEnv("APP_URL", "http://app.localhost");
});

/** Invites somebody who has a verified account. */
async function inviteGuest(inviter: TeamAccess, role: Role = "member") {
  const { token, email = "", id = "" } = await inviteAs(inviter, role);
  const { userId } = await newUser(email);
  return { id, token, email, userId, accept: () => redeemInvitation(userId, token) };
}

/** A member with an open invitation, as when they change their address to one that was invited. */
async function invitedMember(owner: TeamAccess) {
  const guest = await inviteGuest(owner, "admin");
  const member = { teamId: owner.teamId, userId: guest.userId, role: "member" } as const;
  const memberId = randomUUID();
  await getDb()
    .insert(teamMember)
    .values({ ...member, id: memberId });
  return { ...guest, ...member, memberId, teamName: owner.teamName };
}

describe("who can accept", () => {
  it("admits the verified owner of the address, once, and only with the link", async () => {
    const owner = await newTeam();
    const guest = await inviteGuest(owner, "admin");
    const [row] = await getDb()
      .select()
      .from(teamInvitation)
      .where(eq(teamInvitation.id, guest.id));
    expect(JSON.stringify(row)).not.toContain(guest.token);

    actAs(guest);
    for (const guess of ["", guest.email, row?.id, row?.tokenHash]) {
      expect(await acceptInvitation(String(guess))).toEqual({ error: joinRefusals.gone });
    }
    await expect(acceptInvitation(guest.token)).rejects.toMatchObject(redirected);
    expect(await roleOf(guest, owner)).toBe("admin");
    expect(await guest.accept()).toEqual({ error: joinRefusals.gone });
  });

  it("tells another account why not, and keeps the link for its owner", async () => {
    const owner = await newTeam();
    const guest = await inviteGuest(owner, "admin");
    const other = await newUser();
    const preview = await describeInvitation(other.userId, guest.token);
    expect(preview).toMatchObject({ teamName: "Team", refusal: "other-address" });
    expect(JSON.stringify(preview)).not.toContain(guest.email);
    expect(await redeemInvitation(other.userId, guest.token)).toEqual({
      error: joinRefusals["other-address"],
    });
    expect(await guest.accept()).toMatchObject({ joinedAs: "admin" });
  });

  it("waits until the address is verified, whatever its letter case", async () => {
    const address = newAddress();
    const { token } = await inviteAs(await newTeam(), "member", ` Guest${address}`);
    const { userId } = await newUser(`gUEST${address}`, false);
    expect(await redeemInvitation(userId, token)).toEqual({ error: joinRefusals.unverified });
    await getDb().update(user).set({ emailVerified: true }).where(eq(user.id, userId));
    expect(await redeemInvitation(userId, token)).toMatchObject({ joinedAs: "member" });
  });
});

describe("somebody who is in the team", () => {
  it("cannot be invited", async () => {
    const owner = await newTeam();
    const address = newAddress();
    await join(owner, "member", address);
    const { error } = await inviteAs(owner, "admin", address.toUpperCase());
    expect(error).toContain("already a member");
    expect(await listInvitations(owner)).toEqual([]);
  });

  it("is told that Join changes nothing", async () => {
    const owner = await newTeam();
    const member = await invitedMember(owner);
    expect(await member.accept()).toEqual({ error: joinRefusals["already-member"] });
    expect(await roleOf(member, owner)).toBe("member");
  });

  it.each(["is removed", "leaves"])(
    "loses an invitation to their address when one %s",
    async (how) => {
      const owner = await newTeam();
      const member = await invitedMember(owner);
      const { id } = await inviteGuest(owner);
      await dropMember(how === "leaves" ? member : owner, member.memberId);
      expect(await member.accept()).toEqual({ error: joinRefusals.gone });
      expect(await listInvitations(owner)).toMatchObject([{ id }]);
    },
  );
});

describe("when its sender's place in the team changes", () => {
  type Change = (owner: TeamAccess, sender: TeamAccess) => unknown;
  const demoteTo =
    (role: Role): Change =>
    (owner, sender) =>
      setRole(owner, sender.memberId, role);
  const suspend: Change = (_, { userId }) =>
    fake.lockout.mockImplementation(async (id) => id === userId);
  const deleteAccount: Change = async (_, { userId }) => {
    await leaveAllTeams(userId);
    await getDb().delete(user).where(eq(user.id, userId));
  };

  it.each<[string, Role, string, Change]>([
    ["steps down", "admin", "open", (_, sender) => setRole(sender, sender.memberId, "member")],
    ["leaves", "admin", "open", (_, sender) => dropMember(sender, sender.memberId)],
    ["deletes their account", "admin", "open", deleteAccount],
    ["is made an admin", "member", "open", demoteTo("admin")],
    ["is made an admin", "admin", "inviter-demoted", demoteTo("admin")],
    ["is made a member", "member", "inviter-demoted", demoteTo("member")],
    [
      "is removed",
      "member",
      "inviter-removed",
      (owner, sender) => dropMember(owner, sender.memberId),
    ],
    ["is suspended", "member", "inviter-suspended", suspend],
  ])("an owner %s: their invitation as %s is listed as %s", async (_, role, state, change) => {
    const owner = await newTeam();
    const sender = await join(owner, "owner");
    const guest = await inviteGuest(sender, role);
    await change(owner, sender);
    expect(await listInvitations(owner)).toMatchObject([{ id: guest.id, state }]);
    expect(await guest.accept()).toMatchObject(
      state === "open" ? { joinedAs: role } : { error: joinRefusals["inviter-lost-access"] },
    );
  });

  it("does not pass to another owner, in name or in fate", async () => {
    const first = await newTeam();
    const sender = await join(first, "admin");
    const guest = await inviteGuest(sender);
    await dropMember(sender, sender.memberId);
    const second = await join(first, "owner");
    await dropMember(second, first.memberId);
    expect(await listInvitations(second)).toMatchObject([{ state: "open", inviterName: null }]);
    expect(await guest.accept()).toMatchObject({ joinedAs: "member" });
  });

  it("lets the address be invited again", async () => {
    const owner = await newTeam();
    const sender = await join(owner, "admin");
    const guest = await inviteGuest(sender);
    await dropMember(owner, sender.memberId);
    const { token } = await inviteAs(owner, "member", guest.email);
    expect(await redeemInvitation(guest.userId, token)).toMatchObject({ joinedAs: "member" });
  });
});

describe("an invitation", () => {
  const endings: Record<
    string,
    (owner: TeamAccess, guest: { id: string; email: string }) => unknown
  > = {
    "it expires": (_, { id }) =>
      getDb()
        .update(teamInvitation)
        .set({ expiresAt: new Date(Date.now() - 1) })
        .where(eq(teamInvitation.id, id)),
    "it is withdrawn": (owner, { id }) => withdrawInvitation(owner.teamId, id),
    "the address is invited again": (owner, { email }) =>
      inviteAs(owner, "member", email.toUpperCase()),
  };
  it.each(Object.entries(endings))("ends when %s", async (_, end) => {
    const owner = await newTeam();
    const guest = await inviteGuest(owner);
    await end(owner, guest);
    expect(await guest.accept()).toEqual({ error: joinRefusals.gone });
  });

  it("for an admin cannot be withdrawn or replaced by an admin", async () => {
    const owner = await newTeam();
    const guest = await inviteGuest(owner, "admin");
    expect(await inviteAs(await join(owner, "admin"), "member", guest.email)).toMatchObject(
      refused,
    );
    expect(await withdrawInvitation(owner.teamId, guest.id)).toEqual(refused);
    expect(await guest.accept()).toMatchObject({ joinedAs: "admin" });
  });

  it("is emailed, and only to one plain address", async () => {
    const owner = await newTeam();
    const sent = await inviteAs(owner);
    expect(sent).toMatchObject({
      delivery: "sent",
      link: expect.stringMatching(/^http:\/\/app.localhost\/invite#token=\w{64}$/),
    });
    for (const email of ["", "a@b", "a@example.com,b@example.com", "Win <a@example.com>"]) {
      expect(await inviteAs(owner, "member", email)).toMatchObject(refused);
    }
    expect(fake.send.mock.calls).toMatchObject([
      [{ to: sent.email, text: expect.stringContaining(sent.token) }],
    ]);
  });

  it("whose email fails is reported and listed so, and its link still works", async () => {
    const owner = await newTeam();
    const failure = new Error("down");
    fake.send.mockRejectedValue(failure);
    const { delivery, email, token } = await inviteAs(owner);
    expect(delivery).toBe("failed");
    expect(fake.report.mock.calls).toEqual([[failure, expect.any(String)]]);
    expect(await listInvitations(owner)).toMatchObject([{ emailFailed: true }]);
    const { userId } = await newUser(email);
    expect(await redeemInvitation(userId, token)).toHaveProperty("joinedAs");
  });

  it("counts towards its sender's daily limit, and the team's limit on people", async () => {
    const owner = await newTeam();
    const again = () => issueInvitation(owner, "same@example.com", "member");
    for (let n = 0; n < teamLimits.invitationsPerDay; n++)
      expect(await again()).toHaveProperty("token");
    expect(await again()).toEqual(refused);
    await getDb().update(teamInvitationQuota).set({ day: "2000-01-01" });
    expect(await again()).toHaveProperty("token");

    const { teamId, memberId: invitedBy } = owner;
    const open = { teamId, invitedBy, role: "member", expiresAt: new Date("2999-01-01") } as const;
    const rest = Array.from({ length: teamLimits.peoplePerTeam - 2 }, () => randomUUID());
    await getDb()
      .insert(teamInvitation)
      .values(rest.map((id) => ({ ...open, email: id, tokenHash: id })));
    expect(await inviteAs(owner)).toMatchObject(refused);
    expect(await again()).toHaveProperty("token");
  });
});

describe.runIf(onPostgres)("at the same moment", () => {
  /** Holds the team's lock until every step waits for it, so that they get it in the order given. */
  async function race({ teamId }: TeamAccess, ...steps: (() => Promise<unknown>)[]) {
    const started: Promise<unknown>[] = [];
    const waiting = sql`select 1 from pg_stat_activity
      where datname = current_database() and wait_event_type = 'Lock'`;
    await getDb().transaction(async (tx) => {
      await lockTeam(tx, teamId);
      for (const step of steps) {
        started.push(outsideTransaction(step));
        await vi.waitUntil(
          async () =>
            (await outsideTransaction(async () => getDb().execute(waiting))).rowCount ===
            started.length,
          20_000,
        );
      }
    });
    return Promise.all(started);
  }

  it("two accepts make one member", async () => {
    const owner = await newTeam();
    const { accept } = await inviteGuest(owner);
    expect(await race(owner, accept, accept)).toMatchObject([
      { joinedAs: "member" },
      { error: joinRefusals["already-member"] },
    ]);
    expect(await listMembers(owner)).toHaveLength(2);
  });

  it.each(["removal", "accept"])(
    "a member who is removed stays out, with the %s first",
    async (first) => {
      const owner = await newTeam();
      const member = await invitedMember(owner);
      const steps = [() => dropMember(owner, member.memberId), member.accept];
      await race(owner, ...(first === "removal" ? steps : steps.reverse()));
      expect(await roleOf(member, owner)).toBeUndefined();
      expect(await listInvitations(owner)).toEqual([]);
    },
  );

  it("an accept that waits for its sender's removal is refused", async () => {
    const owner = await newTeam();
    const sender = await join(owner, "admin");
    const guest = await inviteGuest(sender);
    await race(owner, () => dropMember(owner, sender.memberId), guest.accept);
    expect(await roleOf(guest, owner)).toBeUndefined();
  });

  it("somebody who has just joined is not invited again", async () => {
    const owner = await newTeam();
    const guest = await inviteGuest(owner);
    const inviteAgain = () => issueInvitation(owner, guest.email, "admin");
    expect(await race(owner, guest.accept, inviteAgain)).toMatchObject([
      { joinedAs: "member" },
      refused,
    ]);
  });
});
