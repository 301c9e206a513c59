import type { Metadata } from "next";
import { ActionDialog } from "@/components/forms/action-dialog";
import { ActionForm } from "@/components/forms/action-form";
import { Field } from "@/components/forms/fields";
import { Section } from "@/components/forms/section";
import { formatDate } from "@/lib/format-date";
import { requireTeam } from "@/lib/teams/access";
import { teamLimits } from "@/lib/teams/limits";
import { addNote, deleteNote } from "@/lib/teams/notes/actions";
import { listNotes, NOTES_SHOWN } from "@/lib/teams/notes/queries";
import { atLeast } from "@/lib/teams/roles";

export const metadata: Metadata = { title: "Team notes" };

export default async function TeamNotesPage({ params }: PageProps<"/teams/[teamId]">) {
  const access = await requireTeam((await params).teamId);
  const notes = await listNotes(access);

  return (
    <>
      <Section title="New note" description="Everybody in this team can read it.">
        <ActionForm
          action={addNote.bind(null, access.teamId)}
          label="Add note"
          pendingLabel="Adding…"
          reset
        >
          <Field label="Note" name="body" autoComplete="off" maxLength={teamLimits.noteMax} />
        </ActionForm>
      </Section>
      <Section title="Notes" description={`The latest ${NOTES_SHOWN}, newest first.`}>
        {notes.length === 0 && <p className="text-sm text-muted-foreground">No notes yet.</p>}
        <ul className="divide-y text-sm">
          {notes.map(({ id, body, authorId, authorName, createdAt }) => (
            <li key={id} className="flex items-start gap-3 py-3 first:pt-0 last:pb-0">
              <div className="min-w-0 flex-1 wrap-anywhere">
                <p>{body}</p>
                <p className="text-muted-foreground">
                  {authorName ?? "A deleted account"}, {formatDate(createdAt)}
                </p>
              </div>
              {(authorId === access.userId || atLeast(access.role, "admin")) && (
                <ActionDialog
                  trigger="Delete"
                  subject={body}
                  title="Delete this note?"
                  description={body}
                  label="Delete note"
                  pendingLabel="Deleting…"
                  action={deleteNote.bind(null, access.teamId, id)}
                />
              )}
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}
