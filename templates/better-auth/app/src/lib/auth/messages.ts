import { attemptLimits, limits } from "./limits";

export type AuthError = { code?: string; message?: string; status: number };

const wait = `Wait ${attemptLimits.passwords.window / 60} minutes`;

const messages: Record<string, string> = {
  INVALID_EMAIL_OR_PASSWORD: "That email and password do not match an account.",
  INVALID_EMAIL: "Enter a valid email address.",
  INVALID_NAME: `Enter a name of up to ${limits.nameMax} characters.`,
  INVALID_PASSWORD: "That is not your current password.",
  PASSWORD_TOO_SHORT: `Use a password of at least ${limits.passwordMin} characters.`,
  PASSWORD_TOO_LONG: `Use a password of at most ${limits.passwordMax} characters.`,
  USER_ALREADY_EXISTS_USE_ANOTHER_EMAIL: "That email already has an account. Sign in instead.",
  VALIDATION_ERROR: "Check what you entered, and try again.",
  INVALID_TOKEN: "This link has expired or was already used. Ask for a new one.",
  INVALID_ORIGIN: "This address is not the one that the app is set up for (APP_URL).",
  LOCKED_OUT: "This account is suspended. Contact us if you think that is a mistake.",
  TOO_MANY_SIGN_INS: `Too many wrong passwords for this account. ${wait}, or reset your password.`,
  TOO_MANY_PASSWORDS: `Too many attempts. ${wait}, then try again.`,
  TOO_MANY_LINKS:
    "We have sent several emails to this address. Look for those, or try again in an hour.",
  EMAIL_NOT_VERIFIED: "Confirm your address first. We have sent you an email with a link.",
  MAIL_FAILED: "We could not send the email, because of a fault on our side. Try again soon.",
  SAME_ADDRESS: "That is your address already.",
  ADDRESS_TAKEN: "That email already has an account.",
  NO_MAILER: "We cannot send email at the moment.",
  SIGN_IN_AGAIN: "To show that it is you, sign in again. Then make this change.",
  CONFIRM_ADDRESS_FIRST: "Confirm your email address first.",
  LAST_WAY: "This is your only way to sign in. Add another one first.",
  NO_SUCH_WAY: "That has been removed already. Reload the page.",
  PASSWORD_ALREADY_SET: "You have a password already. Reload the page.",
  METHOD_REMOVED:
    "That way to sign in was removed from this account. Use another, then add it again in Settings.",
  CLEANUP_FAILED:
    "We could not close everything tied to your account, so it was not deleted. Try again soon.",
};

/** `own` has the words of a page that says some of these differently. */
export function messageFor(
  { code, message, status }: AuthError,
  own: Record<string, string> = {},
): string {
  if (code === "DELETION_BLOCKED" && message) return message;
  const known =
    code === undefined ? undefined : new Map(Object.entries({ ...messages, ...own })).get(code);
  if (known) return known;
  if (status === 0) return "That did not go through. Check your connection and try again.";
  if (status === 429) return "Too many attempts. Wait a minute, then try again.";
  if (status === 401) return "You have been signed out. Sign in and try again.";
  return "Something went wrong on our side. Try again.";
}
