import "server-only";
import { isDeployed } from "@/lib/env";
import type { PlanRefusal } from "@/lib/plan-limits/types";
import { reportServerError } from "@/lib/report-error";
import { Refusal } from "./files";

export type Failure = PlanRefusal;

/** A sentence for the user. Anything but a refusal is reported, and only a developer sees it. */
export function explain(error: unknown): Failure {
  if (error instanceof Refusal) return { error: error.message, upgrade: error.upgrade };
  reportServerError(error, "File storage failed.");
  if (!isDeployed() && error instanceof Error) return { error: error.message };
  return { error: "File storage is not available right now. Try again soon." };
}
