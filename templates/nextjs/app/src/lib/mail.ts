import "server-only";
import { type Mail, mailers } from "@/generated/mailers";

export type { Mail };

/** Ask before offering anything that depends on email, such as a password reset. */
export function canSendMail(): boolean {
  return mailers.some((mailer) => mailer.isReady());
}

/** Sends through the first mailer that is ready. Rejects if there is none, or if sending fails. */
export async function sendMail(mail: Mail): Promise<void> {
  const mailer = mailers.find((candidate) => candidate.isReady());
  if (!mailer) throw new Error("No email service is set up, so the message was not sent.");
  await mailer.send(mail);
}
