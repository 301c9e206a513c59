import "server-only";
import { eq } from "drizzle-orm";
import { getDb } from "@/lib/db";
import { announceChange } from "./changes";
import { deleteMember, listTeams, lockTeam, otherRoles } from "./members";
import { prepareToDelete, whyKeepTeam } from "./observers";
import type { Role } from "./roles";
import { team } from "./schema";

const wouldBeOwnerless = (others: Role[]) => others.length > 0 && !others.includes("owner");

/** The user's teams, each with the roles of everybody else in it. */
async function teamsWithOthers(userId: string) {
  const teams = await listTeams(userId);
  return getDb().transaction(async (tx) => {
    const found = [];
    for (const each of teams) {
      found.push({ ...each, others: await otherRoles(tx, each.id, each.memberId) });
    }
    return found;
  });
}

/**
 * Why the account has to stay: other people would be left in a team that nobody can manage, or a
 * team that would go with it cannot be deleted yet.
 */
export async function lastOwnerReason(userId: string): Promise<string | undefined> {
  for (const { id, name, others } of await teamsWithOthers(userId)) {
    if (wouldBeOwnerless(others)) {
      return `You are the only owner of “${name}”. Make somebody else an owner, or delete the team, first.`;
    }
    const reason = others.length === 0 && (await whyKeepTeam(id));
    if (reason) return `“${name}” would be deleted too. ${reason}`;
  }
  return undefined;
}

/** Leaves every team, and deletes those that have nobody else. All of it happens, or none. */
export async function leaveAllTeams(userId: string): Promise<void> {
  // Locks are taken in one order, so that two deletions cannot wait for each other.
  const teams = (await teamsWithOthers(userId)).sort((a, b) => a.id.localeCompare(b.id));
  for (const { id, others } of teams) if (others.length === 0) await prepareToDelete(id);
  await getDb().transaction(async (tx) => {
    for (const { id, memberId } of teams) {
      await lockTeam(tx, id);
      const others = await otherRoles(tx, id, memberId);
      // Somebody joined or left since lastOwnerReason looked.
      if (wouldBeOwnerless(others)) throw new Error(`Team ${id} would have no owner.`);
      if (others.length === 0) await tx.delete(team).where(eq(team.id, id));
      else await deleteMember(tx, id, memberId);
    }
  });
  for (const { id } of teams) announceChange(id);
}
