import type { ReactNode } from "react";
import { ActionDialog } from "@/components/auth/action-dialog";
import { Badge } from "@/components/ui/badge";
import { formatDate } from "@/lib/format-date";
import type { TeamAccess } from "@/lib/teams/access";
import { changeRole, removeMember, withdrawInvitation } from "@/lib/teams/actions";
import { listInvitations } from "@/lib/teams/invitations";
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
              subject={name}
              title={`Change the role of ${name}`}
              description="Admins invite and remove members. Owners also change roles, and can delete the team."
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
              subject={name}
              title={`Remove ${name}?`}
              description="They lose access at once, and their open invitations end. What they added stays."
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

export async function InvitationList({ access }: { access: TeamAccess }) {
  const invitations = await listInvitations(access);
  if (invitations.length === 0) {
    return <p className="text-sm text-muted-foreground">No invitation is open.</p>;
  }
  return (
    <ul className="divide-y">
      {invitations.map(({ id, email, role, expiresAt }) => (
        <Person key={id} name={email} detail={`Expires ${formatDate(expiresAt)}`} role={role}>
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
      ))}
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
