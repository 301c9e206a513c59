import "server-only";
import { teamObservers } from "@/generated/team-observers";

export async function tellObservers({ teamId }: { teamId: string }): Promise<void> {
  for (const observer of teamObservers) await observer.changed(teamId);
}

export async function whyKeepTeam(teamId: string): Promise<string | undefined> {
  for (const observer of teamObservers) {
    const reason = await observer.whyKeep(teamId);
    if (reason) return reason;
  }
  return undefined;
}

/** Ends the team's billing. It calls vendors, so it must run outside any transaction. */
export async function prepareToDelete(teamId: string): Promise<void> {
  for (const observer of teamObservers) await observer.beforeDelete(teamId);
}
