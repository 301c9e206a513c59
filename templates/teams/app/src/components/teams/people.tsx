import type { ReactNode } from "react";
import { SecretRow } from "@/components/auth/shown-once";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Badge } from "@/components/ui/badge";
import { formatDate } from "@/lib/format-date";
import type { TeamAccess } from "@/lib/teams/access";
import { changeRole, removeMember, withdrawInvitation } from "@/lib/teams/actions";
import { type InvitationState, listInvitations } from "@/lib/teams/invitations";
import { listMembers } from "@/lib/teams/members";
import { canManage, type Role, roleLabels, roles } from "@/lib/teams/roles";
import { RoleField } from "./role-field";

export async function MemberList({ access }: { access: TeamAccess }) {
  const members = await listMembers(access);
  return (
    <ul className="divide-y">
      {members.map(({ id, name, email, invitedAs, role }) => (
        <Person
          key={id}
          name={id === access.memberId ? `${name} (you)` : name}
          detail={invitedAs && invitedAs !== email ? `${email}, invited as ${invitedAs}` : email}
          role={role}
        >
          {access.role === "owner" && (
            <ActionDialog
              trigger="Change role"
              subject={`${name}, ${email}`}
              title={`Change the role of ${name} (${email})`}
              description={`Admins invite and remove members. Owners also change roles, and can delete the team. ${id === access.memberId ? "The invitations that you sent stay open." : "A lower role ends the invitations that it could not have sent."}`}
              label="Save role"
              pendingLabel="Saving…"
              variant="default"
              action={changeRole.bind(null, access.teamId, id)}
            >
              <RoleField choices={roles} current={role} />
            </ActionDialog>
          )}
          {id !== access.memberId && canManage(access.role, role) && (
            <ActionDialog
              trigger="Remove"
              subject={`${name}, ${email}`}
              title={`Remove ${name} (${email})?`}
              description="They lose access at once, and the invitations that they sent stop working. What they added stays."
              label="Remove from team"
              pendingLabel="Removing…"
              action={removeMember.bind(null, access.teamId, id)}
            />
          )}
        </Person>
      ))}
    </ul>
  );
}

const whyNotOpen: Record<Exclude<InvitationState, "open">, string> = {
  "inviter-removed": "Does not work: its sender was removed from the team.",
  "inviter-demoted": "Does not work: its sender was given a lower role.",
  "inviter-suspended": "Does not work while its sender's account is suspended.",
};

function describe(invitation: Awaited<ReturnType<typeof listInvitations>>[number]): string {
  const { state, inviterName, emailFailed, expiresAt } = invitation;
  if (state !== "open") return `${whyNotOpen[state]} Invite the address again.`;
  const sent = `From ${inviterName ?? "a former member"}. Expires ${formatDate(expiresAt)}.`;
  return emailFailed ? `${sent} The email has not gone out.` : sent;
}

export async function InvitationList({ access }: { access: TeamAccess }) {
  const invitations = await listInvitations(access);
  if (invitations.length === 0) {
    return <p className="text-sm text-muted-foreground">No invitation is open.</p>;
  }
  return (
    <ul className="divide-y">
      {invitations.map((invitation) => {
        const { id, email, role } = invitation;
        return (
          <Person key={id} name={email} detail={describe(invitation)} role={role}>
            <SecretRow id={id} />
            {canManage(access.role, role) && (
              <ActionDialog
                trigger="Withdraw"
                subject={email}
                title="Withdraw this invitation?"
                description={`The link for ${email} stops working.`}
                label="Withdraw invitation"
                pendingLabel="Withdrawing…"
                action={withdrawInvitation.bind(null, access.teamId, id)}
              />
            )}
          </Person>
        );
      })}
    </ul>
  );
}

function Person(props: { name: string; detail: string; role: Role; children: ReactNode }) {
  return (
    <li className="flex flex-wrap items-center gap-2 py-3 text-sm first:pt-0 last:pb-0">
      <div className="min-w-0 grow basis-56 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">
          {props.name} <Badge variant="secondary">{roleLabels[props.role]}</Badge>
        </p>
        <p className="text-muted-foreground">{props.detail}</p>
      </div>
      <div className="flex gap-2 empty:hidden">{props.children}</div>
    </li>
  );
}
