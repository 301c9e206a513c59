import "server-only";
import type { Outcome } from "@/lib/auth/input";
import { reportServerError } from "@/lib/report-error";
import type { TeamAccess } from "./access";
import { destroyTeam, notAllowed } from "./members";
import { prepareToDelete, whyKeepTeam } from "./observers";

/** Billing ends first: once the team is gone, nobody could cancel it. */
export async function closeTeam(access: TeamAccess): Promise<Outcome> {
  if (access.role !== "owner") return notAllowed;
  const reason = await whyKeepTeam(access.teamId);
  if (reason) return { error: reason };
  try {
    await prepareToDelete(access.teamId);
  } catch (error) {
    reportServerError(error, `Team ${access.teamId} was not deleted, because a clean-up failed.`);
    return { error: "We could not end the team's billing, so the team stays. Try again soon." };
  }
  return destroyTeam(access);
}
