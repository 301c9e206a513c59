import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { user } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { findTeamAccess, requireTeam, type TeamAccess } from "./access";
import { lastOwnerReason, leaveAllTeams } from "./account-deletion";
import * as actions from "./actions";
import { issueInvitation, listInvitations, redeemInvitation } from "./invitations";
import { teamLimits } from "./limits";
import { dropMember, insertTeam, listMembers, listTeams, setRole } from "./members";
import { addNote, deleteNote } from "./notes/actions";
import { listNotes } from "./notes/queries";
import type { Role } from "./roles";
import { team, teamInvitation, teamInvitationQuota, teamMember } from "./schema";

const fake = vi.hoisted(() => ({
  requireUser: vi.fn(),
  lockout: vi.fn(),
  mailer: { isReady: vi.fn(), send: vi.fn() },
}));
vi.mock("@/lib/auth/session", () => ({ requireUser: fake.requireUser }));
vi.mock("@/generated/lockouts", () => ({ lockouts: [fake.lockout] }));
vi.mock("@/generated/mailers", () => ({ mailers: [fake.mailer] }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("next/cache", () => ({ refresh() {} }));

const notFound = { digest: expect.stringContaining("404") };
const redirected = { digest: expect.stringContaining("NEXT_REDIRECT") };
const refused = { error: expect.any(String) };

setUpTestDatabase();
beforeEach(() => {
  vi.resetAllMocks();
  vi.stubEnv("APP_URL", "http://app.localhost");
});
afterEach(() => vi.restoreAllMocks());

function form(fields: Record<string, string>) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.set(name, value);
  return data;
}

async function newUser(email = `${randomUUID()}@example.com`) {
  const userId = randomUUID();
  await getDb().insert(user).values({ id: userId, name: "Test", email });
  return { userId };
}

function actAs({ userId }: { userId: string }) {
  fake.requireUser.mockResolvedValue({ id: userId });
}

/** Makes a team, and acts as its owner. */
async function newTeam() {
  const owner = await newUser();
  actAs(owner);
  return requireTeam(await insertTeam(owner.userId, "Team"));
}

async function join({ teamId }: TeamAccess, role: Role): Promise<TeamAccess> {
  const { userId } = await newUser();
  const memberId = randomUUID();
  await getDb().insert(teamMember).values({ id: memberId, teamId, userId, role });
  return { teamId, teamName: "Team", userId, memberId, role };
}

async function inviteAs(
  inviter: TeamAccess,
  role = "member",
  email = `${randomUUID()}@example.com`,
) {
  actAs(inviter);
  const { invited, error } = await actions.invite(inviter.teamId, form({ email, role }));
  return { ...invited, error, token: invited?.link.split("#token=")[1] ?? "" };
}

const roleOf = async ({ userId }: { userId: string }, { teamId }: TeamAccess) =>
  (await findTeamAccess(userId, teamId))?.role;

describe("one team and another", () => {
  /** All that a team holds. Add your own tables here, and their actions to the two tests below. */
  const contents = async (access: TeamAccess) => ({
    team: await listTeams(access.userId),
    members: await listMembers(access),
    invitations: await listInvitations(access),
    notes: await listNotes(access),
  });

  async function filledTeam() {
    const owner = await newTeam();
    const { memberId } = await join(owner, "member");
    await inviteAs(owner);
    await addNote(owner.teamId, form({ body: "Ours" }));
    const before = await contents(owner);
    const [invitationId = "", noteId = ""] = [before.invitations[0]?.id, before.notes[0]?.id];
    expect([invitationId, noteId]).not.toContain("");
    return { owner, before, memberId, invitationId, noteId };
  }

  it("gives the owner of another team a 404 for everything", async () => {
    const { owner, before, memberId, invitationId, noteId } = await filledTeam();
    await newTeam();
    const fields = form({
      name: "X",
      confirmation: "Team",
      email: "x@example.com",
      role: "admin",
      body: "X",
    });
    for (const id of [owner.teamId, randomUUID(), "not a uuid"]) {
      const attempts = [
        () => requireTeam(id),
        () => actions.renameTeam(id, fields),
        () => actions.deleteTeam(id, fields),
        () => actions.leaveTeam(id),
        () => actions.invite(id, fields),
        () => actions.changeRole(id, memberId, fields),
        () => actions.removeMember(id, memberId),
        () => actions.withdrawInvitation(id, invitationId),
        () => addNote(id, fields),
        () => deleteNote(id, noteId),
      ];
      for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject(notFound);
    }
    expect(await contents(owner)).toEqual(before);
  });

  it("does not let them reach its rows through their own team", async () => {
    const { owner, before, memberId, invitationId, noteId } = await filledTeam();
    const other = await newTeam();
    const { teamId } = other;
    expect(await actions.changeRole(teamId, memberId, form({ role: "owner" }))).toEqual(refused);
    expect(await actions.removeMember(teamId, memberId)).toEqual(refused);
    expect(await actions.withdrawInvitation(teamId, invitationId)).toEqual(refused);
    expect(await deleteNote(teamId, noteId)).toEqual(refused);
    expect(await contents(owner)).toEqual(before);
    expect(await contents(other)).toMatchObject({
      team: [{ id: teamId }],
      members: [{ id: other.memberId }],
      invitations: [],
      notes: [],
    });
  });

  it("lets a note be deleted by its author or an admin, and by no other member", async () => {
    const { owner, noteId } = await filledTeam();
    actAs(await join(owner, "member"));
    expect(await deleteNote(owner.teamId, noteId)).toEqual(refused);
    await addNote(owner.teamId, form({ body: "Mine" }));
    const own = (await listNotes(owner)).find(({ body }) => body === "Mine");
    expect(await deleteNote(owner.teamId, own?.id ?? "")).toEqual({});
    actAs(await join(owner, "admin"));
    expect(await deleteNote(owner.teamId, noteId)).toEqual({});
    expect(await listNotes(owner)).toEqual([]);
  });
});

describe("roles", () => {
  it.each([
    ["member", []],
    ["admin", ["rename", "invite member", "remove member"]],
    [
      "owner",
      [
        "rename",
        "invite member",
        "invite admin",
        "promote",
        "remove member",
        "remove admin",
        "remove owner",
      ],
    ],
  ] as const)("lets the role %s do only its part", async (role, allowed) => {
    const owner = await newTeam();
    const { teamId } = owner;
    const actor = await join(owner, role);
    const remove = async (target: Role) =>
      actions.removeMember(teamId, (await join(owner, target)).memberId);
    actAs(actor);
    const outcomes = {
      rename: await actions.renameTeam(teamId, form({ name: "Team" })),
      "invite member": await inviteAs(actor, "member"),
      "invite admin": await inviteAs(actor, "admin"),
      "invite owner": await inviteAs(actor, "owner"),
      promote: await actions.changeRole(teamId, actor.memberId, form({ role: "owner" })),
      "remove member": await remove("member"),
      "remove admin": await remove("admin"),
      "remove owner": await remove("owner"),
    };
    expect(Object.entries(outcomes).flatMap(([name, { error }]) => (error ? [] : name))).toEqual(
      allowed,
    );
  });

  it("keeps a page for admins from a member", async () => {
    const owner = await newTeam();
    expect(await requireTeam(owner.teamId, "admin")).toEqual(owner);
    actAs(await join(owner, "member"));
    await expect(requireTeam(owner.teamId, "admin")).rejects.toMatchObject(notFound);
  });

  it("deletes a team only for an owner who types its name", async () => {
    const owner = await newTeam();
    const destroy = (confirmation: string) =>
      actions.deleteTeam(owner.teamId, form({ confirmation }));
    expect(await destroy("Other")).toEqual(refused);
    actAs(await join(owner, "admin"));
    expect(await destroy("Team")).toEqual(refused);
    actAs(owner);
    await expect(destroy("Team")).rejects.toMatchObject(redirected);
    expect(await listTeams(owner.userId)).toEqual([]);
  });

  it("never lets the last owner go, even when two try at once", async () => {
    const first = await newTeam();
    expect(await actions.leaveTeam(first.teamId)).toEqual(refused);
    expect(await setRole(first, first.memberId, "admin")).toEqual(refused);
    // Several rounds: in the first, one side still waits for a connection.
    for (let round = 0; round < 5; round++) {
      const one = await newTeam();
      const owners = [one, await join(one, "owner")];
      await Promise.all(owners.map((owner) => dropMember(owner, owner.memberId)));
      expect(await listMembers(one)).toMatchObject([{ role: "owner" }]);
    }
  });

  it("goes by the role at the time of the change, not at the start of the request", async () => {
    const first = await newTeam();
    const second = await join(first, "owner");
    await setRole(first, second.memberId, "member");
    expect(await setRole(second, second.memberId, "owner")).toEqual(refused);
  });

  it("refuses a bad name, and one team too many", async () => {
    const { userId } = await newTeam();
    for (const name of [" ", "a\0b", "n".repeat(teamLimits.nameMax + 1)]) {
      expect(await actions.createTeam(form({ name }))).toEqual(refused);
    }
    await Promise.all(
      Array.from({ length: teamLimits.teamsPerUser }, () => insertTeam(userId, "T")),
    );
    const { token } = await inviteAs(await newTeam());
    expect(await redeemInvitation(userId, token)).toEqual(refused);
    expect(await listTeams(userId)).toHaveLength(teamLimits.teamsPerUser);
  });
});

describe("invitations", () => {
  it("admits one holder of the link, and nobody for having the address", async () => {
    const owner = await newTeam();
    const { token, email } = await inviteAs(owner, "admin");
    const [row] = await getDb()
      .select()
      .from(teamInvitation)
      .where(eq(teamInvitation.teamId, owner.teamId));
    expect(JSON.stringify(row)).not.toContain(token);

    const namesake = await newUser(email);
    actAs(namesake);
    for (const guess of ["", email, row?.id, row?.tokenHash]) {
      expect(await actions.acceptInvitation(String(guess))).toEqual(refused);
    }
    expect(await listTeams(namesake.userId)).toEqual([]);

    expect(await actions.previewInvitation(token)).toEqual({
      teamName: "Team",
      inviterName: "Test",
      role: "admin",
    });
    const holders = [await newUser(), await newUser()];
    await Promise.all(holders.map(({ userId }) => redeemInvitation(userId, token)));
    expect(await listMembers(owner)).toMatchObject([
      { role: "owner" },
      { role: "admin", invitedAs: email },
    ]);
    expect(await actions.previewInvitation(token)).toBeNull();
  });

  it("neither uses the link nor changes the role of somebody who is in the team", async () => {
    const owner = await newTeam();
    const { token } = await inviteAs(owner);
    await expect(actions.acceptInvitation(token)).rejects.toMatchObject(redirected);
    expect(await roleOf(owner, owner)).toBe("owner");
    expect(await actions.previewInvitation(token)).not.toBeNull();
  });

  const endings: Record<string, (owner: TeamAccess, inviter: TeamAccess) => unknown> = {
    "it expires": ({ teamId }) =>
      getDb()
        .update(teamInvitation)
        .set({ expiresAt: new Date(Date.now() - 1) })
        .where(eq(teamInvitation.teamId, teamId)),
    "it is withdrawn": async (owner) =>
      actions.withdrawInvitation(owner.teamId, (await listInvitations(owner))[0]?.id ?? ""),
    "the address is invited again": (owner) => inviteAs(owner, "member", "Guest@example.com"),
    "the inviter is removed": (owner, inviter) => dropMember(owner, inviter.memberId),
    "the inviter is demoted": (owner, inviter) => setRole(owner, inviter.memberId, "member"),
    "the inviter is locked out": (_, inviter) =>
      fake.lockout.mockImplementation(async (id) => id === inviter.userId),
  };
  it.each(Object.entries(endings))("ends a link when %s", async (_, end) => {
    const owner = await newTeam();
    const inviter = await join(owner, "admin");
    const { token } = await inviteAs(inviter, "member", "guest@example.com");
    expect(await actions.previewInvitation(token)).not.toBeNull();
    await end(owner, inviter);
    const guest = await newUser();
    expect(await redeemInvitation(guest.userId, token)).toEqual(refused);
    expect(await roleOf(guest, owner)).toBeUndefined();
  });

  it("does not let an admin withdraw or replace an invitation for an admin", async () => {
    const owner = await newTeam();
    const { email, token } = await inviteAs(owner, "admin");
    expect(await inviteAs(await join(owner, "admin"), "member", email)).toMatchObject(refused);
    const [{ id } = { id: "" }] = await listInvitations(owner);
    expect(await actions.withdrawInvitation(owner.teamId, id)).toEqual(refused);
    expect(await actions.previewInvitation(token)).toMatchObject({ role: "admin" });
  });

  it("emails the link where it can, and hands it over either way", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const owner = await newTeam();
    const link = expect.stringMatching(/^http:\/\/app.localhost\/invite#token=\w{64}$/);
    expect(await inviteAs(owner)).toMatchObject({ link, delivery: "no-mailer" });

    fake.mailer.isReady.mockReturnValue(true);
    const sent = await inviteAs(owner);
    expect(sent.delivery).toBe("sent");
    expect(fake.mailer.send.mock.calls).toMatchObject([
      [{ to: sent.email, text: expect.stringContaining(sent.token) }],
    ]);
    fake.mailer.send.mockRejectedValue(new Error("down"));
    expect(await inviteAs(owner)).toMatchObject({ link, delivery: "failed" });

    for (const email of ["", "a@b", "a@example.com,b@example.com", "Win <a@example.com>"]) {
      expect(await inviteAs(owner, "member", email)).toMatchObject(refused);
    }
    expect(fake.mailer.send).toHaveBeenCalledTimes(2);
  });

  it("limits a user's invitations each day, and the people in a team", async () => {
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

describe("deleting an account", () => {
  it("waits while other people depend on its owner, and then leaves the team to them", async () => {
    const owner = await newTeam();
    await insertTeam(owner.userId, "Solo");
    const heir = await join(owner, "member");
    expect(await lastOwnerReason(heir.userId)).toBeUndefined();
    expect(await lastOwnerReason(owner.userId)).toContain("“Team”");
    await expect(leaveAllTeams(owner.userId)).rejects.toThrow("no owner");
    expect(await listTeams(owner.userId)).toHaveLength(2);

    await setRole(owner, heir.memberId, "owner");
    expect(await lastOwnerReason(owner.userId)).toBeUndefined();
    await leaveAllTeams(owner.userId);
    await getDb().delete(user).where(eq(user.id, owner.userId));
    expect(await listMembers(heir)).toMatchObject([{ id: heir.memberId, role: "owner" }]);
    expect(await getDb().$count(team, eq(team.name, "Solo"))).toBe(0);
  });
});
