"use server";

import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { isUuid, lineOf, type Outcome } from "@/lib/auth/input";
import { requireUser } from "@/lib/auth/session";
import { appUrl } from "@/lib/env";
import { emit } from "@/lib/events";
import { canSendMail, sendMail } from "@/lib/mail";
import { requireTeam } from "./access";
import { teamEvents } from "./events";
import { invitationEmail } from "./invitation-email";
import { dropInvitation, findInvitation, issueInvitation, redeemInvitation } from "./invitations";
import { teamLimits } from "./limits";
import { destroyTeam, dropMember, insertTeam, setName, setRole, tooManyTeams } from "./members";
import { type Role, roles } from "./roles";

export type Invited = { email: string; link: string; delivery: "sent" | "failed" | "no-mailer" };
export type Preview = { teamName: string; inviterName: string; role: Role };

const badName = { error: `Enter a name of up to ${teamLimits.nameMax} characters.` };
const badRequest = { error: "Reload the page, and try again." };
// One plain address: no list, and no display name for a mailer to interpret.
const EMAIL = /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z0-9-]+(\.[a-z0-9-]+)+$/;

const roleIn = (form: FormData) => roles.find((role) => role === form.get("role"));

function refreshed(outcome: Outcome): Outcome {
  if (!outcome.error) refresh();
  return outcome;
}

export async function createTeam(form: FormData): Promise<Outcome> {
  const user = await requireUser("/teams");
  const name = lineOf(form.get("name"), teamLimits.nameMax);
  if (!name) return badName;
  const teamId = await insertTeam(user.id, name);
  if (!teamId) return tooManyTeams;
  emit(teamEvents, "team_created", user.id, { team_id: teamId });
  redirect(`/teams/${teamId}`);
}

export async function renameTeam(teamId: string, form: FormData): Promise<Outcome> {
  const access = await requireTeam(teamId);
  const name = lineOf(form.get("name"), teamLimits.nameMax);
  return name ? refreshed(await setName(access, name)) : badName;
}

export async function deleteTeam(teamId: string, form: FormData): Promise<Outcome> {
  const access = await requireTeam(teamId);
  if (lineOf(form.get("confirmation"), teamLimits.nameMax) !== access.teamName) {
    return { error: "That is not the team's name." };
  }
  const outcome = await destroyTeam(access);
  return outcome.error ? outcome : redirect("/teams");
}

export async function leaveTeam(teamId: string): Promise<Outcome> {
  const access = await requireTeam(teamId);
  const outcome = await dropMember(access, access.memberId);
  return outcome.error ? outcome : redirect("/teams");
}

export async function removeMember(teamId: string, memberId: string): Promise<Outcome> {
  const access = await requireTeam(teamId);
  return isUuid(memberId) ? refreshed(await dropMember(access, memberId)) : badRequest;
}

export async function changeRole(
  teamId: string,
  memberId: string,
  form: FormData,
): Promise<Outcome> {
  const access = await requireTeam(teamId);
  const role = roleIn(form);
  return role && isUuid(memberId) ? refreshed(await setRole(access, memberId, role)) : badRequest;
}

export async function invite(
  teamId: string,
  form: FormData,
): Promise<Outcome & { invited?: Invited }> {
  const access = await requireTeam(teamId);
  const email = lineOf(form.get("email"), 254)?.toLowerCase();
  if (!email || !EMAIL.test(email)) return { error: "Enter one valid email address." };
  const role = roleIn(form);
  if (!role) return badRequest;
  const issued = await issueInvitation(access, email, role);
  if ("error" in issued) return issued;

  // Browsers never send a fragment, so the token stays out of access logs and Referer headers.
  const link = `${appUrl()}/invite#token=${issued.token}`;
  const delivery = await deliver(email, link);
  const properties = { team_id: access.teamId, role, emailed: delivery === "sent" };
  emit(teamEvents, "team_invitation_created", access.userId, properties);
  refresh();
  return { invited: { email, link, delivery } };
}

async function deliver(email: string, link: string): Promise<Invited["delivery"]> {
  if (!canSendMail()) return "no-mailer";
  try {
    await sendMail(invitationEmail(email, link));
    return "sent";
  } catch (error) {
    console.error("An invitation was not emailed.", error);
    return "failed";
  }
}

export async function withdrawInvitation(teamId: string, invitationId: string): Promise<Outcome> {
  const access = await requireTeam(teamId);
  return isUuid(invitationId) ? refreshed(await dropInvitation(access, invitationId)) : badRequest;
}

export async function previewInvitation(token: string): Promise<Preview | null> {
  // Public: the token is the proof, and its holder should see the team before they sign up.
  const found = await findInvitation(token);
  if (!found) return null;
  return { teamName: found.teamName, inviterName: found.inviter.name, role: found.role };
}

export async function acceptInvitation(token: string): Promise<Outcome> {
  const user = await requireUser("/invite");
  const result = await redeemInvitation(user.id, token);
  if ("error" in result) return result;
  const { teamId, joinedAs } = result;
  if (joinedAs) emit(teamEvents, "team_joined", user.id, { team_id: teamId, role: joinedAs });
  redirect(`/teams/${teamId}`);
}
