// A feature's tests need only createTestTeam. The rest is for files that mock "@/lib/auth/session".
import { randomUUID } from "node:crypto";
import { expect, vi } from "vitest";
import { user } from "@/lib/auth/schema";
import { requireUser, type User } from "@/lib/auth/session";
import { getDb } from "@/lib/db";
import { findTeamAccess, requireTeam, type TeamAccess } from "./access";
import { invite } from "./actions";
import { insertTeam } from "./members";
import type { Role } from "./roles";
import { teamMember } from "./schema";

type Person = { id: string };

/** Makes a team of users from `createTestUser`, and gives its owner's access. */
export async function createTestTeam(people: { owner: Person; admin?: Person; member?: Person }) {
  const teamId = await insertTeam(people.owner.id, "Team");
  const access = await findTeamAccess(people.owner.id, teamId);
  if (!access) throw new Error("That user has too many teams.");
  for (const role of ["admin", "member"] as const) {
    const userId = people[role]?.id;
    if (userId) await getDb().insert(teamMember).values({ teamId: access.teamId, userId, role });
  }
  return access;
}

export const notFound = { digest: expect.stringContaining("404") };
export const redirected = { digest: expect.stringContaining("NEXT_REDIRECT") };
export const refused = expect.objectContaining({ error: expect.any(String) });

export const newAddress = () => `${randomUUID()}@example.com`;

export function form(fields: Record<string, string>) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.set(name, value);
  return data;
}

export async function newUser(email = newAddress(), emailVerified = true) {
  const userId = randomUUID();
  await getDb().insert(user).values({ id: userId, name: "Test", email, emailVerified });
  return { userId };
}

export function actAs({ userId }: { userId: string }) {
  vi.mocked(requireUser).mockResolvedValue({ id: userId } as User);
}

/** Makes a team, and acts as its owner. */
export async function newTeam(name = "Team") {
  const owner = await newUser();
  actAs(owner);
  return requireTeam(await insertTeam(owner.userId, name));
}

export async function join(
  { teamId }: TeamAccess,
  role: Role,
  email?: string,
): Promise<TeamAccess> {
  const { userId } = await newUser(email);
  const memberId = randomUUID();
  await getDb().insert(teamMember).values({ id: memberId, teamId, userId, role });
  return { teamId, teamName: "Team", userId, memberId, role };
}

export async function inviteAs(inviter: TeamAccess, role = "member", email = newAddress()) {
  actAs(inviter);
  const { invited, error } = await invite(inviter.teamId, form({ email, role }));
  return { ...invited, error, token: invited?.link.split("#token=")[1] ?? "" };
}

export const roleOf = async ({ userId }: { userId: string }, { teamId }: TeamAccess) =>
  (await findTeamAccess(userId, teamId))?.role;
