import "server-only";
import { desc, eq } from "drizzle-orm";
import { user } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { inTeam, type TeamAccess } from "../access";
import { teamNote } from "../tables";

export const NOTES_SHOWN = 50;

export function listNotes(access: TeamAccess) {
  const { id, body, authorId, createdAt } = teamNote;
  return getDb()
    .select({ id, body, authorId, createdAt, authorName: user.name })
    .from(teamNote)
    .leftJoin(user, eq(user.id, authorId))
    .where(inTeam(teamNote, access))
    .orderBy(desc(createdAt), desc(id))
    .limit(NOTES_SHOWN);
}
