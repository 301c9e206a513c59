import { createHash, timingSafeEqual } from "node:crypto";
import { allJobs } from "@/lib/jobs/all";
import { runDueJobs } from "@/lib/jobs/run";
import { schedulesOf } from "@/lib/jobs/schedules";

// The build loads this file, so a schedule that could never run stops it.
schedulesOf(allJobs());

// Digests have one length, which timingSafeEqual needs.
const digest = (text: string) => createHash("sha256").update(text).digest();

/** For a scheduler to call where no worker runs. It is a GET because Vercel's cron sends one. */
export async function GET(request: Request): Promise<Response> {
  const given = request.headers.get("authorization") ?? "";
  const secret = process.env.CRON_SECRET?.trim();
  if (!secret || !timingSafeEqual(digest(given), digest(`Bearer ${secret}`))) {
    return new Response("Send CRON_SECRET as a bearer token.", { status: 401 });
  }
  return Response.json({ attempts: await runDueJobs(allJobs()) });
}
