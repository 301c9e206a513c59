import "server-only";
import { appUrl } from "@/lib/env";
import { emit } from "@/lib/events";
import { canSendMail, sendMail } from "@/lib/mail";
import { project } from "@/lib/project";
import { reportServerError } from "@/lib/report-error";
import { findAccount } from "../email-links/store";
import { authEvents } from "../events";

/** Emails the owner about a change to how their account is entered, in case it was not theirs. */
export async function tellOwner(userId: string, change: string): Promise<void> {
  const owner = await findAccount({ id: userId });
  if (!owner?.emailVerified || !canSendMail()) return;
  const advice = `If that was not you, reset your password, and check ${appUrl()}/settings.`;
  try {
    await sendMail({
      to: owner.email,
      subject: `How you sign in to ${project.title} has changed`,
      text: `${change}\n\n${advice}`,
    });
  } catch (error) {
    reportServerError(error, "A user was not told about a change to how they sign in.");
  }
}

/** `label` goes into an email, so it is never text that a user typed. */
export async function announceWay(
  userId: string,
  change: "added" | "removed",
  { method, label }: { method: string; label: string },
): Promise<void> {
  emit(authEvents, `sign_in_method_${change}`, userId, { method });
  await tellOwner(userId, `A way to sign in to your account was ${change}: ${label}.`);
}
