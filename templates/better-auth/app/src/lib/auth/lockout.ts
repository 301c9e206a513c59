import "server-only";
import { lockouts } from "@/generated/lockouts";

/** Whether the user is barred from the app, as by a suspension. Not for use inside a transaction. */
export async function isLockedOut(userId: string): Promise<boolean> {
  for (const lockout of lockouts) if (await lockout(userId)) return true;
  return false;
}
