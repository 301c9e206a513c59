import "server-only";
import { cache } from "react";
import { findAccount } from "@/lib/auth/email-links/store";
import { getUser } from "@/lib/auth/session";

/** It holds the password's hash, so never hand it to a client component. */
export const signedInAccount = cache(async () => {
  const user = await getUser();
  return user ? findAccount({ id: user.id }) : undefined;
});

/** Whether to ask for the password before a change. A sign-in that waits for its link has one. */
export async function hasPassword(): Promise<boolean> {
  return (await signedInAccount())?.passwordHash !== null;
}
