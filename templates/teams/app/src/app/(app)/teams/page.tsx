import type { Metadata } from "next";
import { ActionForm } from "@/components/forms/action-form";
import { Field } from "@/components/forms/fields";
import { Section } from "@/components/forms/section";
import { PageHeader } from "@/components/page-header";
import { TeamList } from "@/components/teams/team-list";
import { requireUser } from "@/lib/auth/session";
import { createTeam } from "@/lib/teams/actions";
import { teamLimits } from "@/lib/teams/limits";
import { listTeams } from "@/lib/teams/members";

export const metadata: Metadata = { title: "Teams" };

export default async function TeamsPage() {
  const user = await requireUser("/teams");

  return (
    <>
      <PageHeader title="Teams" description="What is in a team is seen only by its members." />
      <Section title="Your teams" description="Choose one to work in.">
        <TeamList teams={await listTeams(user.id)} />
      </Section>
      <Section title="New team" description="You become its owner, and can invite others.">
        <ActionForm action={createTeam} label="Create team" pendingLabel="Creating…" reset>
          <Field label="Team name" name="name" autoComplete="off" maxLength={teamLimits.nameMax} />
        </ActionForm>
      </Section>
    </>
  );
}
