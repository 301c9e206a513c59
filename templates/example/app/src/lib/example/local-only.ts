// Keeps the example from a deployed app's users. Your own features need no such file: where the
// example calls requireLocalUser, they call requireUser from "@/lib/auth/session".
import "server-only";
import { notFound } from "next/navigation";
import { requireUser } from "@/lib/auth/session";
import { isDeployed } from "@/lib/env";

export async function requireLocalUser(returnTo: string) {
  const user = await requireUser(returnTo);
  return isDeployed() ? notFound() : user;
}

/** Whether to show its link. */
export async function showsExample(): Promise<boolean> {
  return !isDeployed();
}
