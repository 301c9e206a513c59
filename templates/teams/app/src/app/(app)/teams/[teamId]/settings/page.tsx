import type { Metadata } from "next";
import { ActionDialog } from "@/components/forms/action-dialog";
import { ActionForm } from "@/components/forms/action-form";
import { Field } from "@/components/forms/fields";
import { Section } from "@/components/forms/section";
import { teamTabs } from "@/generated/team-tabs";
import { requireTeam } from "@/lib/teams/access";
import { deleteTeam, leaveTeam, renameTeam } from "@/lib/teams/actions";
import { teamLimits } from "@/lib/teams/limits";
import { atLeast } from "@/lib/teams/roles";

export const metadata: Metadata = { title: "Team settings" };

const hasBilling = teamTabs.some(({ path }) => path === "/billing");
const cardStays = "A payment method that you gave the team stays until an owner replaces it.";
const billingEnds = "Any subscription ends now, with no refund.";

export default async function TeamSettingsPage({ params }: PageProps<"/teams/[teamId]/settings">) {
  const { teamId, teamName, role } = await requireTeam(
    (await params).teamId,
    "member",
    "/settings",
  );

  return (
    <>
      {atLeast(role, "admin") && (
        <Section title="Name" description="Shown to members, and to people who are invited.">
          <ActionForm
            action={renameTeam.bind(null, teamId)}
            label="Save name"
            pendingLabel="Saving…"
          >
            <Field
              label="Team name"
              name="name"
              autoComplete="off"
              defaultValue={teamName}
              maxLength={teamLimits.nameMax}
            />
          </ActionForm>
        </Section>
      )}
      <Section title="Leave team" description="What you added stays. The last owner cannot leave.">
        <ActionDialog
          trigger="Leave team"
          title={`Leave ${teamName}?`}
          description={`You need a new invitation to come back. The invitations that you sent stay open. ${hasBilling && role === "owner" ? cardStays : ""}`}
          label="Leave"
          pendingLabel="Leaving…"
          action={leaveTeam.bind(null, teamId)}
        />
      </Section>
      {role === "owner" && (
        <Section title="Delete team" description="All that is in it is removed, for everybody.">
          <ActionDialog
            trigger="Delete team"
            title={`Delete ${teamName}?`}
            description={`This cannot be undone. ${hasBilling ? billingEnds : ""} Enter the team's name to confirm.`}
            label="Delete for good"
            pendingLabel="Deleting…"
            action={deleteTeam.bind(null, teamId)}
          >
            <Field label="Team name" name="confirmation" autoComplete="off" />
          </ActionDialog>
        </Section>
      )}
    </>
  );
}
