import "server-only";
import { after } from "next/server";
import { reportServerError } from "./report-error";

/** Runs work that nobody should wait for. If it fails, that is reported with `failure`. */
export function afterResponse(failure: string, work: () => Promise<unknown>): void {
  const run = () => work().catch((error) => reportServerError(error, failure));
  try {
    after(run);
  } catch {
    // `after` throws outside a request, as in a script or a test.
    void run();
  }
}
