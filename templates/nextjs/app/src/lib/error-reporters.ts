import { errorReporters } from "@/generated/error-reporters";

/** Hands an error to the browser's reporters. Never throws, or it would take the error page down. */
export function notifyError(error: Error): void {
  for (const report of errorReporters) {
    try {
      report(error);
    } catch (failure) {
      console.error(failure);
    }
  }
}
