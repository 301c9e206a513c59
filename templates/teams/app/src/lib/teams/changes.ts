// Apart from observers.ts, because the job queue imports that file and this one imports the queue.
import "server-only";
import { jobQueues } from "@/generated/job-queues";
import { teamObservers } from "@/generated/team-observers";
import { afterResponse } from "@/lib/after-response";
import { tellObservers } from "./observers";

/**
 * Call it once a change to a team's members or roles is committed, so that its seats and billing
 * contacts follow. Nobody waits for that, and a vendor that is down never keeps anybody in or out.
 */
export function announceChange(teamId: string): void {
  if (teamObservers.length === 0) return;
  afterResponse(`A change to team ${teamId} was not passed on, and will be retried.`, async () => {
    try {
      await tellObservers({ teamId });
    } catch (error) {
      await jobQueues[0]?.("team-changed", { teamId });
      throw error;
    }
  });
}
