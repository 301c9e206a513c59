import "server-only";
import { and, asc, eq, gt, isNull, lte, not, or, type SQL, sql } from "drizzle-orm";
import { cache } from "react";
import type { Outcome } from "@/lib/auth/input";
import { isLockedOut } from "@/lib/auth/lockout";
import { user } from "@/lib/auth/schema";
import { hashToken, isToken, newToken } from "@/lib/auth/tokens";
import { getDb, type Transaction } from "@/lib/db";
import { enforceLimit } from "@/lib/plan-limits";
import type { PlanRefusal } from "@/lib/plan-limits/types";
import { inTeam, type TeamAccess } from "./access";
import { sizeLimit, teamLimits } from "./limits";
import { changeTeam, notAllowed } from "./members";
import { shownTeamName } from "./name";
import { canManage, invitableRoles, type Role } from "./roles";
import { team, teamInvitation, teamInvitationQuota, teamMember } from "./schema";

const DAY_MS = 86_400_000;

// A page asks once for each inviter, however many invitations they have sent.
const isSuspended = cache(isLockedOut);

export type Invitation = Awaited<ReturnType<typeof selectInvitations>>[number];
export type InvitationState =
  "open" | "inviter-suspended" | NonNullable<Invitation["endedBecause"]>;

/** Those that have not expired, each with its team and, if they are still in it, its inviter. */
async function selectInvitations(where: SQL | undefined) {
  const { id, teamId, email, role, expiresAt, endedBecause, emailFailed } = teamInvitation;
  const names = { teamName: team.name, inviterId: user.id, inviterName: user.name };
  const rows = await getDb()
    .select({ id, teamId, email, role, expiresAt, endedBecause, emailFailed, ...names })
    .from(teamInvitation)
    .innerJoin(team, eq(team.id, teamId))
    .leftJoin(
      teamMember,
      and(eq(teamMember.id, teamInvitation.invitedBy), not(teamInvitation.inviterLeft)),
    )
    .leftJoin(user, eq(user.id, teamMember.userId))
    .where(and(where, gt(expiresAt, new Date())))
    .orderBy(asc(email));
  return rows.map((row) => ({ ...row, teamName: shownTeamName(row.teamName) }));
}

/** The invitation that a token stands for. The token is the only way for an outsider to find one. */
export async function findInvitation(token: unknown): Promise<Invitation | undefined> {
  if (!isToken(token)) return;
  const [found] = await selectInvitations(eq(teamInvitation.tokenHash, hashToken(token)));
  return found;
}

/** A suspended inviter could otherwise come back through an invitation to a second address. */
async function stateOf({ endedBecause, inviterId }: Invitation): Promise<InvitationState> {
  if (endedBecause) return endedBecause;
  return inviterId && (await isSuspended(inviterId)) ? "inviter-suspended" : "open";
}

export async function isOpen(invitation: Invitation): Promise<boolean> {
  return (await stateOf(invitation)) === "open";
}

export async function listInvitations(access: TeamAccess) {
  const invitations = await selectInvitations(inTeam(teamInvitation, access));
  return Promise.all(invitations.map(async (found) => ({ ...found, state: await stateOf(found) })));
}

async function isMember(tx: Transaction, access: TeamAccess, email: string): Promise<boolean> {
  const found = await tx
    .select({ id: teamMember.id })
    .from(teamMember)
    .innerJoin(user, eq(user.id, teamMember.userId))
    .where(inTeam(teamMember, access, sql`lower(${user.email}) = ${email}`));
  return found.length > 0;
}

/** Returns the token, which exists nowhere else. It replaces an earlier one for that address. */
export function issueInvitation(
  access: TeamAccess,
  address: string,
  role: Role,
): Promise<{ id: string; token: string } | PlanRefusal> {
  const email = address.toLowerCase();
  return changeTeam(access, async (tx, actor) => {
    if (!invitableRoles(actor).includes(role)) return notAllowed;
    if (await isMember(tx, access, email)) {
      return { error: `${email} is already a member of this team.` };
    }
    const now = new Date();
    const stale = or(eq(teamInvitation.email, email), lte(teamInvitation.expiresAt, now));
    const open = await tx
      .select({ email: teamInvitation.email, role: teamInvitation.role })
      .from(teamInvitation)
      .where(
        inTeam(
          teamInvitation,
          access,
          gt(teamInvitation.expiresAt, now),
          isNull(teamInvitation.endedBecause),
        ),
      );
    const earlier = open.find((invitation) => invitation.email === email);
    if (earlier && !canManage(actor, earlier.role)) return notAllowed;

    const people = async () =>
      open.length + (await tx.$count(teamMember, inTeam(teamMember, access)));
    const full = !earlier && (await enforceLimit(tx, access, sizeLimit, people));
    if (full) return full;
    if (!(await takeFromQuota(tx, access.userId, now))) {
      return {
        error: `You can invite ${teamLimits.invitationsPerDay} people a day. Try tomorrow.`,
      };
    }

    const id = crypto.randomUUID();
    const token = newToken();
    await tx.delete(teamInvitation).where(inTeam(teamInvitation, access, stale));
    await tx.insert(teamInvitation).values({
      id,
      teamId: access.teamId,
      email,
      role,
      tokenHash: hashToken(token),
      invitedBy: access.memberId,
      expiresAt: new Date(now.getTime() + teamLimits.invitationDays * DAY_MS),
    });
    return { id, token };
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
