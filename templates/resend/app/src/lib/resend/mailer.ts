import "server-only";
import type { Mail } from "./mail";
import { saveToOutbox } from "./outbox";

const TIMEOUT_MS = 10_000;

// The outbox is asked for by name. As a fallback it would hide a missing key in production.
const usesOutbox = () => process.env.EMAIL_OUTBOX?.trim() === "true";

function account(): { key: string; from: string } | undefined {
  const key = process.env.RESEND_API_KEY?.trim();
  const from = process.env.EMAIL_FROM?.trim();
  return key && from ? { key, from } : undefined;
}

async function sendThroughResend({ to, subject, text, html }: Mail): Promise<void> {
  const { key, from } = account() ?? {};
  if (!key || !from) {
    throw new Error(
      "The email was not sent. Set RESEND_API_KEY and EMAIL_FROM, or locally EMAIL_OUTBOX=true.",
    );
  }
  const { Resend } = await import("resend");
  // The SDK returns every failure, even a dead network, instead of throwing it.
  const { error } = await new Resend(key).emails.send(
    { from, to, subject, text, html },
    { signal: AbortSignal.timeout(TIMEOUT_MS) },
  );
  if (error) {
    throw new Error(`Resend did not take the email (${error.name}): ${error.message}`, {
      cause: error,
    });
  }
}

export const resendMailer = {
  isReady: (): boolean => usesOutbox() || account() !== undefined,

  /** Resolves once Resend or the outbox has the message, and rejects otherwise. */
  async send(mail: Mail): Promise<void> {
    // A subject is a header, and often holds a name that somebody typed.
    const message = { ...mail, subject: mail.subject.replace(/\s+/g, " ").trim() };
    // The outbox wins over a key, so that a developer who has one does not mail real people.
    await (usesOutbox() ? saveToOutbox(message) : sendThroughResend(message));
  },
};
