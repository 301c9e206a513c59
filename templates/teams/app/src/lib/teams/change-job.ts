import "server-only";
import { z } from "zod";
import { defineJob } from "@/lib/jobs/define";
import { tellObservers } from "./observers";

export const teamChangedJob = defineJob({
  payload: z.object({ teamId: z.uuid() }),
  // Enough to outlast an outage of two days.
  retries: 14,
  run: tellObservers,
});
