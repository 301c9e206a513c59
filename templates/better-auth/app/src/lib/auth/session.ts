import "server-only";
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { isLockedOut } from "./lockout";
import { withNext } from "./redirects";
import { getAuth } from "./server";

/** Only these fields, so that handing a user to a client component can never leak a token. */
export type User = { id: string; name: string; email: string; createdAt: Date };

const readSession = cache(async () => {
  // First, because this is what tells Next not to render the page at build time.
  const requestHeaders = await headers();
  // A server component cannot set cookies, so SessionObserver renews the session from the browser.
  const query = { disableRefresh: true };
  const found = await getAuth().api.getSession({ headers: requestHeaders, query });
  return found && !(await isLockedOut(found.user.id)) ? found : null;
});

/** The signed-in user, or null. For route handlers, and pages that anybody may see. */
export async function getUser(): Promise<User | null> {
  const found = await readSession();
  if (!found) return null;
  const { id, name, email, createdAt } = found.user;
  return { id, name, email, createdAt };
}

/** Starts every protected page and server action. A visitor signs in, then lands on `returnTo`. */
export async function requireUser(returnTo: string): Promise<User> {
  return (await getUser()) ?? redirect(withNext("/sign-in", returnTo));
}

export async function currentSessionId(): Promise<string | undefined> {
  return (await readSession())?.session.id;
}
