import "server-only";
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { isLockedOut } from "./lockout";
import type { UserId } from "./owner";
import { withNext } from "./redirects";
import { getAuth } from "./server";
import { isStaleTab, STALE_TAB_PATH } from "./tab/protocol";

/** Only these fields, so that handing a user to a client component can never leak a token. */
export type User = {
  id: UserId;
  name: string;
  email: string;
  /** Whether they have proved that the address is theirs. Give nothing to an address without it. */
  emailVerified: boolean;
  createdAt: Date;
};

const readSession = cache(async () => {
  // First, because this is what tells Next not to render the page at build time.
  const requestHeaders = await headers();
  // A server component cannot set cookies, so each tab renews the session from the browser.
  const query = { disableRefresh: true };
  const found = await getAuth().api.getSession({ headers: requestHeaders, query });
  // Tabs share one cookie. A tab that shows one user must never act as, or be shown, another.
  if (isStaleTab(requestHeaders, found?.user.id)) redirect(STALE_TAB_PATH);
  return found && !(await isLockedOut(found.user.id)) ? found : null;
});

/**
 * The signed-in user, or null. For route handlers, and pages that anybody may see. Call it outside
 * `try`: it refuses a tab that shows another user by throwing a redirect, and the tab then reloads.
 */
export async function getUser(): Promise<User | null> {
  const found = await readSession();
  if (!found) return null;
  const { id, name, email, emailVerified, createdAt } = found.user;
  return { id: id as UserId, name, email, emailVerified, createdAt };
}

/** Starts every protected page and server action. A visitor signs in, then lands on `returnTo`. */
export async function requireUser(returnTo: string): Promise<User> {
  return (await getUser()) ?? redirect(withNext("/sign-in", returnTo));
}

export async function currentSessionId(): Promise<string | undefined> {
  return (await readSession())?.session.id;
}
