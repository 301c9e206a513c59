// What billing, if it is installed, may know of teams. It checks who is asking. This file imports
// nothing that leads to the session, whose clean-ups import billing.
import "server-only";
import { asc, eq } from "drizzle-orm";
import { user } from "@/lib/auth/schema";
import { getDb, type Transaction } from "@/lib/db";
import { shownTeamName } from "./name";
import { team, teamMember } from "./schema";

export const teamDirectory = {
  async teamsOf(userId: string, db: Pick<Transaction, "select">) {
    const teams = await db
      .select({ id: team.id, name: team.name, role: teamMember.role })
      .from(teamMember)
      .innerJoin(team, eq(team.id, teamMember.teamId))
      .where(eq(teamMember.userId, userId))
      .orderBy(asc(team.name), asc(team.id));
    return teams.map(({ id, name, role }) => ({
      id,
      name: shownTeamName(name),
      isOwner: role === "owner",
    }));
  },

  async find(teamId: string) {
    const { id, email, emailVerified } = user;
    const people = await getDb()
      .select({ name: team.name, role: teamMember.role, contact: { id, email, emailVerified } })
      .from(team)
      .leftJoin(teamMember, eq(teamMember.teamId, team.id))
      .leftJoin(user, eq(user.id, teamMember.userId))
      .where(eq(team.id, teamId))
      .orderBy(asc(teamMember.joinedAt), asc(teamMember.id));
    const [first] = people;
    if (!first) return undefined;
    const owners = people.flatMap(({ role, contact }) => (role === "owner" && contact) || []);
    return { name: shownTeamName(first.name), members: people.length, owners };
  },
};
