import { authClient } from "@/lib/auth/client";

export function post<Data>(endpoint: string, body: Record<string, string>) {
  return authClient.$fetch<Data>(`/two-factor/${endpoint}`, { method: "POST", body });
}

const startAgain = "This sign-in has expired, or had too many wrong codes. Start again.";

export const messages = {
  INVALID_CODE: "That code is wrong, or was used already. Enter the next one that your app shows.",
  INVALID_BACKUP_CODE: "That backup code is wrong, or was used already.",
  TOO_MANY_CODES:
    "Too many wrong codes for this account. Try again later, or use the other kind of code.",
  INVALID_TWO_FACTOR_COOKIE: startAgain,
  TOO_MANY_ATTEMPTS_REQUEST_NEW_CODE: startAgain,
  TOTP_NOT_ENABLED: startAgain,
  BACKUP_CODES_NOT_ENABLED: startAgain,
  TOTP_ALREADY_ENABLED: "Two-factor authentication is on already. Reload the page.",
  TWO_FACTOR_NOT_ENABLED: "Two-factor authentication is off. Reload the page.",
};
