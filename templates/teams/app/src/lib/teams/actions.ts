"use server";

import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { z } from "zod";
import { anyone, defineAction } from "@/lib/actions/define";
import { line, rowId } from "@/lib/actions/input";
import type { Outcome } from "@/lib/auth/input";
import { requireUser } from "@/lib/auth/session";
import { emit } from "@/lib/events";
import type { TeamAccess } from "./access";
import { announceChange } from "./changes";
import { defineTeamAction } from "./define-action";
import { closeTeam } from "./deletion";
import { type Delivery, deliverInvitation } from "./delivery";
import { teamEvents } from "./events";
import { dropInvitation, issueInvitation } from "./invitations";
import { describeInvitation, redeemInvitation } from "./joining";
import { teamLimits } from "./limits";
import { invitationLink } from "./mailing";
import { dropMember, insertTeam, setName, setRole, tooManyTeams } from "./members";
import { matchesTeamName, parseTeamName } from "./name";
import { roles } from "./roles";

export type Invited = { id: string; email: string; link: string; delivery: Delivery };

const badName = `Enter a name of up to ${teamLimits.nameMax} characters.`;
const nameForm = z.object({
  name: z.string(badName).transform(parseTeamName).pipe(z.string(badName)),
});

const badEmail = "Enter one valid email address.";
// One plain address: no list, and no display name for a mailer to interpret.
const EMAIL = /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z0-9-]+(\.[a-z0-9-]+)+$/;
const invitationForm = z.object({
  email: line(254, badEmail).toLowerCase().regex(EMAIL, badEmail),
  role: z.enum(roles),
});

function refreshed(outcome: Outcome): Outcome {
  if (!outcome.error) refresh();
  return outcome;
}

/** For a change to who is in the team, or in what role. */
async function announced({ teamId }: TeamAccess, change: Promise<Outcome>): Promise<Outcome> {
  const outcome = await change;
  if (!outcome.error) announceChange(teamId);
  return outcome;
}

/** The refresh drops the team's pages from those that Next keeps for Back. */
function toTeamList(outcome: Outcome): Outcome {
  return refreshed(outcome).error ? outcome : redirect("/teams");
}

export const createTeam = defineAction({
  caller: () => requireUser("/teams"),
  input: [nameForm],
  async run(user, { name }) {
    const teamId = await insertTeam(user.id, name);
    if (!teamId) return tooManyTeams;
    emit(teamEvents, "team_created", user.id, { team_id: teamId });
    redirect(`/teams/${teamId}`);
  },
});

// These let every member in, because the role is checked where the team's row is locked.

export const renameTeam = defineTeamAction({
  role: "member",
  input: [nameForm],
  run: async (access, { name }) => refreshed(await setName(access, name)),
});

export const deleteTeam = defineTeamAction({
  role: "member",
  input: [z.object({ confirmation: z.string().default("") })],
  async run(access, { confirmation }): Promise<Outcome> {
    if (matchesTeamName(confirmation, access.teamName))
      return toTeamList(await announced(access, closeTeam(access)));
    const error = "That is not the team's name.";
    return { error, fieldErrors: { confirmation: error } };
  },
});

export const leaveTeam = defineTeamAction({
  role: "member",
  input: [],
  run: async (access) => toTeamList(await announced(access, dropMember(access, access.memberId))),
});

export const removeMember = defineTeamAction({
  role: "member",
  input: [rowId],
  run: async (access, memberId) => refreshed(await announced(access, dropMember(access, memberId))),
});

export const changeRole = defineTeamAction({
  role: "member",
  input: [rowId, z.object({ role: z.enum(roles) })],
  run: async (access, memberId, { role }) =>
    refreshed(await announced(access, setRole(access, memberId, role))),
});

export const invite = defineTeamAction({
  role: "member",
  input: [invitationForm],
  async run(access, { email, role }): Promise<Outcome & { invited?: Invited }> {
    const issued = await issueInvitation(access, email, role);
    if ("error" in issued) return issued;

    const { id, token } = issued;
    const delivery = await deliverInvitation(access.teamId, email, token);
    const properties = { team_id: access.teamId, role, emailed: delivery === "sent" };
    emit(teamEvents, "team_invitation_created", access.userId, properties);
    refresh();
    return { invited: { id, email, link: invitationLink(token), delivery } };
  },
});

export const withdrawInvitation = defineTeamAction({
  role: "member",
  input: [rowId],
  run: async (access, invitationId) => refreshed(await dropInvitation(access, invitationId)),
});

// Whatever is not a token gets the same answer as one that has expired.
const linkToken = z.string().catch("");

export const previewInvitation = defineAction({
  caller: anyone("The holder of the link should see the team before they sign up."),
  input: [linkToken],
  run: async ({ user }, token) => describeInvitation(user?.id, token),
});

export const acceptInvitation = defineAction({
  caller: () => requireUser("/invite"),
  input: [linkToken],
  async run(user, token): Promise<Outcome> {
    const result = await redeemInvitation(user.id, token);
    if ("error" in result) return result;
    const { teamId, joinedAs } = result;
    announceChange(teamId);
    emit(teamEvents, "team_joined", user.id, { team_id: teamId, role: joinedAs });
    redirect(`/teams/${teamId}`);
  },
});
