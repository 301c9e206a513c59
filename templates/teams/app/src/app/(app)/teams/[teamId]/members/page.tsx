import type { Metadata } from "next";
import { Section } from "@/components/forms/section";
import { InviteForm } from "@/components/teams/invite-form";
import { InvitationList, MemberList } from "@/components/teams/people";
import { requireTeam } from "@/lib/teams/access";
import { teamLimits } from "@/lib/teams/limits";
import { atLeast, invitableRoles } from "@/lib/teams/roles";

export const metadata: Metadata = { title: "Team members" };

export default async function TeamMembersPage({ params }: PageProps<"/teams/[teamId]/members">) {
  const access = await requireTeam((await params).teamId, "member", "/members");

  return (
    <>
      <Section title="Members" description="Everybody who can see this team.">
        <MemberList access={access} />
      </Section>
      {atLeast(access.role, "admin") && (
        <>
          <Section
            title="Invite somebody"
            description={`They get a link that only they can use, for ${teamLimits.invitationDays} days.`}
          >
            <InviteForm teamId={access.teamId} choices={invitableRoles(access.role)} />
          </Section>
          <Section
            title="Open invitations"
            description="To replace a link, invite that address again."
          >
            <InvitationList access={access} />
          </Section>
        </>
      )}
    </>
  );
}
