// What billing knows of teams. The teams battery answers through a slot, and without it there are none.
import "server-only";
import { teamDirectories } from "@/generated/team-directories";
import { getDb, type Transaction } from "@/lib/db";
import type { Account } from "@/lib/plan-limits/types";

/** The database, or the transaction that the caller is in. */
export type Reader = Pick<Transaction, "select">;

export const hasTeams = () => teamDirectories.length > 0;

export async function teamsOf(userId: string, db: Reader = getDb()) {
  return (await teamDirectories[0]?.teamsOf(userId, db)) ?? [];
}

export async function teamsOwnedBy(userId: string) {
  return (await teamsOf(userId)).filter(({ isOwner }) => isOwner);
}

/** Its name, its number of members, and its owners from the longest-standing on. */
export async function findTeam(teamId: string) {
  return teamDirectories[0]?.find(teamId);
}

/** A user manages their own billing, and that of each team that they own. */
export async function managesBilling(userId: string, account: Account): Promise<boolean> {
  if (typeof account === "string") return account === userId;
  return (await teamsOwnedBy(userId)).some(({ id }) => id === account.teamId);
}

export async function seatsOf(account: Account): Promise<number> {
  return typeof account === "string" ? 1 : ((await findTeam(account.teamId))?.members ?? 1);
}
