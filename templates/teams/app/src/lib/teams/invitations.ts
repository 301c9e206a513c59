import "server-only";
import { asc, eq, gt, lte, or, sql } from "drizzle-orm";
import type { Outcome } from "@/lib/auth/input";
import { isLockedOut } from "@/lib/auth/lockout";
import { user } from "@/lib/auth/schema";
import { hashToken, isToken, newToken } from "@/lib/auth/tokens";
import { getDb, type Transaction } from "@/lib/db";
import { inTeam, type TeamAccess } from "./access";
import { teamLimits } from "./limits";
import { changeTeam, hasRoomForTeam, lockTeam, notAllowed, tooManyTeams } from "./members";
import { canManage, invitableRoles, type Role } from "./roles";
import { team, teamInvitation, teamInvitationQuota, teamMember } from "./schema";

const DAY_MS = 86_400_000;

const deadLink = {
  error: "This invitation has expired, was withdrawn or was already used. Ask for a new one.",
};

export function listInvitations(access: TeamAccess) {
  const { id, email, role, expiresAt } = teamInvitation;
  return getDb()
    .select({ id, email, role, expiresAt })
    .from(teamInvitation)
    .where(inTeam(teamInvitation, access, gt(expiresAt, new Date())))
    .orderBy(asc(email));
}

/** Returns the token, which exists nowhere else. It replaces an earlier one for that address. */
export function issueInvitation(
  access: TeamAccess,
  email: string,
  role: Role,
): Promise<{ token: string } | { error: string }> {
  return changeTeam(access, async (tx, actor) => {
    if (!invitableRoles(actor).includes(role)) return notAllowed;
    const now = new Date();
    const stale = or(eq(teamInvitation.email, email), lte(teamInvitation.expiresAt, now));
    const open = await tx
      .select({ email: teamInvitation.email, role: teamInvitation.role })
      .from(teamInvitation)
      .where(inTeam(teamInvitation, access, gt(teamInvitation.expiresAt, now)));
    const earlier = open.find((invitation) => invitation.email === email);
    if (earlier && !canManage(actor, earlier.role)) return notAllowed;

    const people = open.length + (await tx.$count(teamMember, inTeam(teamMember, access)));
    if (!earlier && people >= teamLimits.peoplePerTeam) {
      return {
        error: `A team has room for ${teamLimits.peoplePerTeam} people, with those invited.`,
      };
    }
    if (!(await takeFromQuota(tx, access.userId, now))) {
      return {
        error: `You can invite ${teamLimits.invitationsPerDay} people a day. Try tomorrow.`,
      };
    }

    const token = newToken();
    await tx.delete(teamInvitation).where(inTeam(teamInvitation, access, stale));
    await tx.insert(teamInvitation).values({
      teamId: access.teamId,
      email,
      role,
      tokenHash: hashToken(token),
      invitedBy: access.memberId,
      expiresAt: new Date(now.getTime() + teamLimits.invitationDays * DAY_MS),
    });
    return { token };
  });
}

async function takeFromQuota(tx: Transaction, userId: string, now: Date): Promise<boolean> {
  const quota = teamInvitationQuota;
  const day = now.toISOString().slice(0, 10);
  const [row] = await tx
    .insert(quota)
    .values({ userId, day, used: 1 })
    .onConflictDoUpdate({
      target: quota.userId,
      set: { day, used: sql`case when ${quota.day} = ${day} then ${quota.used} + 1 else 1 end` },
    })
    .returning();
  return row !== undefined && row.used <= teamLimits.invitationsPerDay;
}

export function dropInvitation(access: TeamAccess, id: string): Promise<Outcome> {
  return changeTeam(access, async (tx, actor) => {
    const where = inTeam(teamInvitation, access, eq(teamInvitation.id, id));
    const [found] = await tx
      .select({ role: teamInvitation.role })
      .from(teamInvitation)
      .where(where);
    if (!found) return { error: "That invitation was already used or withdrawn." };
    if (!canManage(actor, found.role)) return notAllowed;
    await tx.delete(teamInvitation).where(where);
    return {};
  });
}

/** The open invitation that a token stands for. The token is the only way to find one. */
export async function findInvitation(token: unknown) {
  if (!isToken(token)) return;
  const { id, teamId, email, role, expiresAt } = teamInvitation;
  const inviter = { id: user.id, name: user.name };
  const [found] = await getDb()
    .select({ id, teamId, email, role, expiresAt, inviter, teamName: team.name })
    .from(teamInvitation)
    .innerJoin(team, eq(team.id, teamId))
    .innerJoin(teamMember, eq(teamMember.id, teamInvitation.invitedBy))
    .innerJoin(user, eq(user.id, teamMember.userId))
    .where(eq(teamInvitation.tokenHash, hashToken(token)));
  if (!found || found.expiresAt <= new Date()) return;
  // A suspended inviter could otherwise come back through their own link, with a new account.
  return (await isLockedOut(found.inviter.id)) ? undefined : found;
}

/** Uses the invitation up. Somebody who is in the team already keeps their role, and the link. */
export async function redeemInvitation(
  userId: string,
  token: unknown,
): Promise<{ teamId: string; joinedAs?: Role } | { error: string }> {
  const invitation = await findInvitation(token);
  if (!invitation) return deadLink;
  const { id, teamId, email, role } = invitation;

  return getDb().transaction(async (tx) => {
    await lockTeam(tx, teamId);
    const already = inTeam(teamMember, { teamId }, eq(teamMember.userId, userId));
    if (await tx.$count(teamMember, already)) return { teamId };
    if (!(await hasRoomForTeam(tx, userId))) return tooManyTeams;
    // Of two people with one link, only one deletes the row.
    const used = await tx.delete(teamInvitation).where(eq(teamInvitation.id, id)).returning();
    if (used.length === 0) return deadLink;
    await tx.insert(teamMember).values({ teamId, userId, role, invitedAs: email });
    return { teamId, joinedAs: role };
  });
}
