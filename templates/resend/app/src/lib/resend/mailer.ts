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

/** Throws if EMAIL_FROM holds no address, since Resend would then refuse every email. */
export function checkSender(): void {
  const from = account()?.from;
  if (!from || from.includes("@")) return;
  throw new Error("EMAIL_FROM must hold an address, such as Example <hello@example.com>.");
}

/** A subject is a header, and often holds a name that somebody typed. */
function withOneLineSubject(mail: Mail): Mail {
  return { ...mail, subject: mail.subject.replace(/\s+/g, " ").trim() };
}

async function sendThroughResend({ to, subject, text, html }: Mail): Promise<void> {
  const { key, from } = account() ?? {};
  if (!key || !from) {
    throw new Error(
      "The email was not sent. Set RESEND_API_KEY and EMAIL_FROM, or locally EMAIL_OUTBOX=true.",
    );
  }
  const { Resend } = await import("resend");
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // The SDK returns every failure, even a dead network, instead of throwing it.
  const { error } = await new Resend(key).emails.send(
    { from, to, subject, text, html },
    { signal },
  );
  if (!error) return;
  // The SDK describes a timeout as it does a dead network.
  const reason = signal.aborted
    ? `(timeout): No answer within ${TIMEOUT_MS / 1000} seconds.`
    : `(${error.name}): ${error.message}`;
  throw new Error(`Resend did not take the email ${reason}`, { cause: error });
}

export const outboxMailer = {
  isOutbox: true,
  isReady: usesOutbox,
  send: (mail: Mail): Promise<void> => saveToOutbox(withOneLineSubject(mail)),
};

export const resendApiMailer = {
  isReady: (): boolean => account() !== undefined,
  send: (mail: Mail): Promise<void> => sendThroughResend(withOneLineSubject(mail)),
};

/** Both of the above in one, for an app that has no `sendMail` to choose between them. */
export const resendMailer = {
  isReady: (): boolean => outboxMailer.isReady() || resendApiMailer.isReady(),

  /** Resolves once Resend or the outbox has the message, and rejects otherwise. */
  send(mail: Mail): Promise<void> {
    // The outbox wins over a key, so that a developer who has one does not mail real people.
    return (outboxMailer.isReady() ? outboxMailer : resendApiMailer).send(mail);
  },
};
