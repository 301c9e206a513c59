"use server";

import { eq } from "drizzle-orm";
import { refresh } from "next/cache";
import { isUuid, lineOf, type Outcome } from "@/lib/auth/input";
import { getDb } from "@/lib/db";
import { inTeam, requireTeam } from "../access";
import { teamLimits } from "../limits";
import { atLeast } from "../roles";
import { teamNote } from "../tables";

export async function addNote(teamId: string, form: FormData): Promise<Outcome> {
  const access = await requireTeam(teamId);
  const body = lineOf(form.get("body"), teamLimits.noteMax);
  if (!body) return { error: `Write one line of up to ${teamLimits.noteMax} characters.` };
  await getDb().insert(teamNote).values({ teamId: access.teamId, authorId: access.userId, body });
  refresh();
  return {};
}

export async function deleteNote(teamId: string, noteId: string): Promise<Outcome> {
  const access = await requireTeam(teamId);
  const missing = { error: "That note is gone, or is not yours to delete." };
  if (!isUuid(noteId)) return missing;
  const own = atLeast(access.role, "admin") ? undefined : eq(teamNote.authorId, access.userId);
  const deleted = await getDb()
    .delete(teamNote)
    .where(inTeam(teamNote, access, eq(teamNote.id, noteId), own))
    .returning({ id: teamNote.id });
  if (deleted.length === 0) return missing;
  refresh();
  return {};
}
