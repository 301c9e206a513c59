import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { user } from "@/lib/auth/schema";
import { requireUser } from "@/lib/auth/session";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { requireTeam, type TeamAccess } from "./access";
import { lastOwnerReason, leaveAllTeams } from "./account-deletion";
import * as actions from "./actions";
import { listInvitations } from "./invitations";
import { redeemInvitation } from "./joining";
import { teamLimits } from "./limits";
import { dropMember, insertTeam, listMembers, listTeams, setRole, tooManyTeams } from "./members";
import { addNote, deleteNote } from "./notes/actions";
import { listNotes } from "./notes/queries";
import type { Role } from "./roles";
import { team } from "./schema";
import {
  actAs,
  form,
  inviteAs,
  join,
  newAddress,
  newTeam,
  newUser,
  notFound,
  redirected,
  refused,
} from "./testing";

vi.mock("@/lib/auth/session", () => ({ requireUser: vi.fn() }));
vi.mock("@/lib/mail", () => ({ sendMail: vi.fn() }));
vi.mock("@/generated/plan-sources", () => ({ planSources: [] }));
vi.mock("@/generated/team-observers", () => ({ teamObservers: [] }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("next/cache", () => ({ refresh() {} }));

setUpTestDatabase();
beforeEach(() => {
  vi.resetAllMocks();
  vi.stubEnv("APP_URL", "http://app.localhost");
});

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
    const address = newAddress();
    const { userId } = await newUser(address);
    actAs({ userId });
    for (const name of [" ", "\u200b", "a\0b", "n".repeat(teamLimits.nameMax + 1)]) {
      expect(await actions.createTeam(form({ name }))).toEqual(refused);
    }
    await Promise.all(
      Array.from({ length: teamLimits.teamsPerUser + 1 }, () => insertTeam(userId, "T")),
    );
    const { token } = await inviteAs(await newTeam(), "member", address);
    expect(await redeemInvitation(userId, token)).toEqual(tooManyTeams);
    expect(await listTeams(userId)).toHaveLength(teamLimits.teamsPerUser);
  });
});

describe("names and links", () => {
  it.each([
    ["Two  spaces", "Two spaces"],
    ["Zero\u200bwidth", "Zerowidth"],
    ["\u200b", "Unnamed team"],
  ])("deletes a team stored as %j by the name that is shown", async (stored, shown) => {
    const owner = await newTeam(stored);
    expect(await listTeams(owner.userId)).toMatchObject([{ name: shown }]);
    const deletion = actions.deleteTeam(owner.teamId, form({ confirmation: shown }));
    await expect(deletion).rejects.toMatchObject(redirected);
  });

  it("brings a visitor back to the team's page that they asked for", async () => {
    const { teamId } = await newTeam();
    await requireTeam(teamId, "member", "/members");
    expect(requireUser).toHaveBeenLastCalledWith(`/teams/${teamId}/members`);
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
