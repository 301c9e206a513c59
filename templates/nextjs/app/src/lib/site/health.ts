import "server-only";
import { healthChecks } from "@/generated/health-checks";

// However many callers ask at once, the database is asked once.
const running: { answer?: Promise<boolean> } = {};

async function isHealthy(): Promise<boolean> {
  const results = await Promise.allSettled(healthChecks.map(async (check) => check()));
  const failures = results.filter((result) => result.status === "rejected");
  // Only logged: a monitor asks every few seconds, which would flood the error tracker.
  for (const { reason } of failures) console.error(`A health check failed. ${reason}`);
  return failures.length === 0;
}

/** 200 if the app can serve, and 503 if not. Anyone may ask, so the reason goes only to the log. */
export async function health(): Promise<Response> {
  running.answer ??= isHealthy().finally(() => {
    running.answer = undefined;
  });
  const ok = await running.answer;
  return Response.json(
    { status: ok ? "ok" : "unavailable" },
    { status: ok ? 200 : 503, headers: { "Cache-Control": "no-store" } },
  );
}
