import "server-only";
import { type Mailer, mailers } from "@/generated/mailers";
import { isDeployed } from "./env";
import type { EscapedHtml, Html } from "./html";

/** One message to one person. Its `html` comes from `renderEmail`, or from `html` in ./html. */
export type Mail = {
  to: string;
  subject: string;
  text: string;
  // Nothing has the last type. It puts the reason into the compiler's message.
  html?:
    | Html
    | EscapedHtml
    | { "SEC-5: a plain string is not escaped. Use html`…` or renderEmail": never };
};

function currentMailer(): Mailer | undefined {
  return mailers.find((mailer) => mailer.isReady() && !(mailer.isOutbox && isDeployed()));
}

/** Ask before offering anything that depends on email, such as a password reset. */
export function canSendMail(): boolean {
  return currentMailer() !== undefined;
}

/** Whether mail is saved on this machine instead of being sent. Never so on a deployed app. */
export function usesOutbox(): boolean {
  return currentMailer()?.isOutbox === true;
}

/** Sends through the first mailer that is ready. Rejects if there is none, or if sending fails. */
export async function sendMail({ html, ...mail }: Mail): Promise<void> {
  const mailer = currentMailer();
  if (!mailer) throw new Error("No email service is set up, so the message was not sent.");
  await mailer.send(html === undefined ? mail : { ...mail, html: html.toString() });
}
