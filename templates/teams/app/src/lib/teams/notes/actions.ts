"use server";

import { eq } from "drizzle-orm";
import { refresh } from "next/cache";
import { z } from "zod";
import { line, rowId } from "@/lib/actions/input";
import { getDb } from "@/lib/db";
import { inTeam } from "../access";
import { defineTeamAction } from "../define-action";
import { teamLimits } from "../limits";
import { atLeast } from "../roles";
import { teamNote } from "../tables";

export const addNote = defineTeamAction({
  role: "member",
  input: [z.object({ body: line(teamLimits.noteMax) })],
  async run(access, { body }) {
    await getDb().insert(teamNote).values({ teamId: access.teamId, authorId: access.userId, body });
    refresh();
    return {};
  },
});

export const deleteNote = defineTeamAction({
  role: "member",
  input: [rowId],
  async run(access, noteId) {
    const own = atLeast(access.role, "admin") ? undefined : eq(teamNote.authorId, access.userId);
    const deleted = await getDb()
      .delete(teamNote)
      .where(inTeam(teamNote, access, eq(teamNote.id, noteId), own))
      .returning({ id: teamNote.id });
    if (deleted.length === 0) return { error: "That note is gone, or is not yours to delete." };
    refresh();
    return {};
  },
});
