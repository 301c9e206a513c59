import "server-only";
import { and, asc, eq, inArray, isNull, ne, not, notInArray, sql } from "drizzle-orm";
import type { Outcome } from "@/lib/auth/input";
import { lockUser } from "@/lib/auth/lock-user";
import { user } from "@/lib/auth/schema";
import { getDb, type Transaction } from "@/lib/db";
import { inTeam, type TeamAccess } from "./access";
import { teamLimits } from "./limits";
import { shownTeamName } from "./name";
import { atLeast, canManage, invitableRoles, type Role } from "./roles";
import { team, teamInvitation, teamMember } from "./schema";

export const notAllowed = { error: "Your role in this team does not allow that." };
const gone = { error: "That person is no longer in this team." };
const lastOwner = { error: "A team needs an owner. Make somebody else one first." };

/** Changes to a team's people queue here. Otherwise its last two owners could leave at once. */
export async function lockTeam(tx: Transaction, teamId: string): Promise<void> {
  await tx.select({ id: team.id }).from(team).where(eq(team.id, teamId)).for("no key update");
}

/** Runs `change` under the team's lock, with the role that the user has by then. */
export function changeTeam<Result>(
  access: TeamAccess,
  change: (tx: Transaction, role: Role) => Promise<Result>,
): Promise<Result | typeof notAllowed> {
  return getDb().transaction(async (tx) => {
    await lockTeam(tx, access.teamId);
    const role = await roleOf(tx, access, access.memberId);
    return role ? change(tx, role) : notAllowed;
  });
}

const member = (access: Pick<TeamAccess, "teamId">, id: string) =>
  inTeam(teamMember, access, eq(teamMember.id, id));

async function roleOf(tx: Transaction, access: TeamAccess, memberId: string) {
  const [found] = await tx.select().from(teamMember).where(member(access, memberId));
  return found?.role;
}

/** The roles of everybody in the team but one. */
export async function otherRoles(tx: Transaction, teamId: string, memberId: string) {
  const others = await tx
    .selectDistinct({ role: teamMember.role })
    .from(teamMember)
    .where(inTeam(teamMember, { teamId }, ne(teamMember.id, memberId)));
  return others.map(({ role }) => role);
}

export async function listTeams(userId: string) {
  const teams = await getDb()
    .select({ id: team.id, name: team.name, role: teamMember.role, memberId: teamMember.id })
    .from(teamMember)
    .innerJoin(team, eq(team.id, teamMember.teamId))
    .where(eq(teamMember.userId, userId))
    .orderBy(asc(team.name), asc(team.id));
  return teams.map((found) => ({ ...found, name: shownTeamName(found.name) }));
}

export function listMembers(access: TeamAccess) {
  const { id, role, invitedAs } = teamMember;
  return getDb()
    .select({ id, role, invitedAs, name: user.name, email: user.email })
    .from(teamMember)
    .innerJoin(user, eq(user.id, teamMember.userId))
    .where(inTeam(teamMember, access))
    .orderBy(asc(teamMember.joinedAt), asc(teamMember.id));
}

export const tooManyTeams = {
  error: `You can be in at most ${teamLimits.teamsPerUser} teams. Leave one first.`,
};

/** Locks the user's row, so that the answer holds until the transaction ends. */
export async function hasRoomForTeam(tx: Transaction, userId: string): Promise<boolean> {
  await lockUser(tx, userId);
  return (await tx.$count(teamMember, eq(teamMember.userId, userId))) < teamLimits.teamsPerUser;
}

/** Returns the new team's id, or nothing if the user is in too many. */
export function insertTeam(userId: string, name: string): Promise<string | undefined> {
  return getDb().transaction(async (tx) => {
    if (!(await hasRoomForTeam(tx, userId))) return;
    const id = crypto.randomUUID();
    await tx.insert(team).values({ id, name });
    await tx.insert(teamMember).values({ teamId: id, userId, role: "owner" });
    return id;
  });
}

export function setName(access: TeamAccess, name: string): Promise<Outcome> {
  return changeTeam(access, async (tx, role) => {
    if (!atLeast(role, "admin")) return notAllowed;
    await tx.update(team).set({ name }).where(eq(team.id, access.teamId));
    return { success: "The name is saved." };
  });
}

export function destroyTeam(access: TeamAccess): Promise<Outcome> {
  return changeTeam(access, async (tx, role) => {
    if (role !== "owner") return notAllowed;
    await tx.delete(team).where(eq(team.id, access.teamId));
    return {};
  });
}

export function setRole(access: TeamAccess, memberId: string, next: Role): Promise<Outcome> {
  return changeTeam(access, async (tx, role) => {
    if (role !== "owner") return notAllowed;
    const before = await roleOf(tx, access, memberId);
    if (!before) return gone;
    if (![next, ...(await otherRoles(tx, access.teamId, memberId))].includes("owner")) {
      return lastOwner;
    }
    await tx.update(teamMember).set({ role: next }).where(member(access, memberId));
    if (memberId !== access.memberId && !atLeast(next, before)) {
      await endInvitationsFrom(tx, memberId, "inviter-demoted", invitableRoles(next));
    }
    return {};
  });
}

/** Removes somebody. Anybody may remove themselves. */
export function dropMember(access: TeamAccess, memberId: string): Promise<Outcome> {
  return changeTeam(access, async (tx, role) => {
    const target = await roleOf(tx, access, memberId);
    if (!target) return gone;
    if (memberId !== access.memberId && !canManage(role, target)) return notAllowed;
    if (!(await otherRoles(tx, access.teamId, memberId)).includes("owner")) return lastOwner;
    if (memberId !== access.memberId) await endInvitationsFrom(tx, memberId, "inviter-removed");
    await deleteMember(tx, access.teamId, memberId);
    return {};
  });
}

/**
 * Deletes any invitation to them too, which would let them straight back in, and keeps those that
 * they sent. The team must have another owner.
 */
export async function deleteMember(tx: Transaction, teamId: string, memberId: string) {
  const isOtherOwner = and(eq(teamMember.role, "owner"), ne(teamMember.id, memberId));
  const [owner] = await tx
    .select()
    .from(teamMember)
    .where(inTeam(teamMember, { teamId }, isOtherOwner));
  if (!owner) throw new Error(`Team ${teamId} would have no owner.`);
  await tx
    .update(teamInvitation)
    .set({ invitedBy: owner.id, inviterLeft: true })
    .where(inTeam(teamInvitation, { teamId }, eq(teamInvitation.invitedBy, memberId)));

  const theirAddress = tx
    .select({ email: sql`lower(${user.email})` })
    .from(teamMember)
    .innerJoin(user, eq(user.id, teamMember.userId))
    .where(inTeam(teamMember, { teamId }, eq(teamMember.id, memberId)));
  await tx
    .delete(teamInvitation)
    .where(inTeam(teamInvitation, { teamId }, inArray(teamInvitation.email, theirAddress)));
  await tx.delete(teamMember).where(member({ teamId }, memberId));
}

/**
 * For a member whose rights somebody else takes away: they could have invited a second address of
 * their own. Somebody who steps down or leaves by choice is not being kept out, so theirs stay.
 */
async function endInvitationsFrom(
  tx: Transaction,
  memberId: string,
  endedBecause: "inviter-removed" | "inviter-demoted",
  stillInvitable: Role[] = [],
) {
  const { invitedBy, inviterLeft, role } = teamInvitation;
  const theirs = and(
    eq(invitedBy, memberId),
    not(inviterLeft),
    isNull(teamInvitation.endedBecause),
  );
  // All teams: a membership's id belongs to one team, and each caller has looked it up there.
  await tx
    .update(teamInvitation)
    .set({ endedBecause })
    .where(and(theirs, notInArray(role, stillInvitable)));
}
