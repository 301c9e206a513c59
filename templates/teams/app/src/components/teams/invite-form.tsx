"use client";

import { useState } from "react";
import { EmailField } from "@/components/auth/fields";
import { ShownOnce } from "@/components/auth/shown-once";
import { ActionForm } from "@/components/forms/action-form";
import { type Invited, invite } from "@/lib/teams/actions";
import type { Role } from "@/lib/teams/roles";
import { RoleField } from "./role-field";

const titles: Record<Invited["delivery"], string> = {
  sent: "We emailed this link to",
  retrying: "The email did not go out, and we will try again. You can also send this link to",
  failed: "The email did not go out. Send this link to",
};

export function InviteForm({ teamId, choices }: { teamId: string; choices: Role[] }) {
  const [invited, setInvited] = useState<Invited>();

  async function action(form: FormData) {
    const outcome = await invite(teamId, form);
    if (outcome.invited) setInvited(outcome.invited);
    return outcome;
  }

  return (
    <div className="grid gap-4">
      <ActionForm action={action} label="Invite" pendingLabel="Inviting…" reset>
        <div className="grid gap-4 sm:grid-cols-[1fr_auto]">
          <EmailField autoComplete="off" maxLength={254} />
          <RoleField choices={choices} />
        </div>
      </ActionForm>
      {invited && (
        <ShownOnce
          key={invited.id}
          rowId={invited.id}
          title={`${titles[invited.delivery]} ${invited.email}`}
          note="It works only for an account with that address. It is not shown again."
          value={invited.link}
        />
      )}
    </div>
  );
}
