import { closeDb } from "@/lib/db";
import { describeTarget, targetFrom } from "@/lib/db/target";
import { countJobs, failingJobs, retryJob } from "@/lib/jobs/queue";
import { listSchedules, schedulesOf } from "@/lib/jobs/schedules";
import { project } from "@/lib/project";
import { flushErrorReports } from "@/lib/report-error";
import { explainError } from "./db/explain-error";
import { formatTable } from "./db/table";
import { loadEnv } from "./load-env";
import { loadServerNavigation } from "./server-navigation";

// pnpm passes on the "--" that npm and bun drop.
const [command, ...args] = process.argv.slice(2).filter((argument) => argument !== "--");

function print(rows: Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  console.log(formatTable({ columns, rows: rows.map((row) => Object.values(row).map(String)) }));
}

async function status(): Promise<void> {
  const { allJobs } = await import("@/lib/jobs/all");
  const schedules = await listSchedules(allJobs());
  if (schedules.length > 0) {
    print(schedules);
    console.log();
  }
  const [counts, failing] = [await countJobs(), await failingJobs()];
  if (counts.length === 0) return console.log("The queue is empty.");
  print(counts);
  if (failing.length === 0) return;
  console.log(`\nFailing, newest first. To run one again: ${project.run} jobs:retry ID`);
  print(failing);
}

async function add(name: string, json = "{}"): Promise<void> {
  // Imported only now, so that the jobs' modules see the loaded environment.
  const { enqueue } = await import("@/lib/jobs");
  // `enqueue` checks both the name and the payload.
  console.log(`Added ${await enqueue(name as Parameters<typeof enqueue>[0], JSON.parse(json))}`);
}

async function retry(id: string): Promise<void> {
  if (!(await retryJob(id))) throw new Error(`No failing job has the id ${id}.`);
  console.log(`${id} is due now.`);
}

async function work(): Promise<void> {
  const { allJobs } = await import("@/lib/jobs/all");
  const { startWorker } = await import("@/lib/jobs/worker");
  schedulesOf(allJobs()); // Throws for a bad one.
  const worker = startWorker(allJobs(), 2000);
  console.log("Running jobs. Ctrl-C waits for those that have started.");
  // Not `once`: a package manager passes on the signal that this process has already had.
  await new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  await worker.stop();
}

function chosen(): (() => Promise<void>) | undefined {
  const [first, second] = args;
  if (command === "status" && args.length === 0) return status;
  if (command === "work" && args.length === 0) return work;
  if (command === "retry" && first && args.length === 1) return () => retry(first);
  if (command === "add" && first && args.length <= 2) return () => add(first, second);
  return undefined;
}

const run = chosen();
if (!run) {
  console.error(`Use: ${project.run} jobs | jobs:add NAME 'JSON' | jobs:retry ID | jobs:work`);
  process.exit(2);
}

try {
  loadEnv();
  loadServerNavigation();
  console.error(`Jobs in ${describeTarget(targetFrom("DATABASE_URL"))}`);
  await run();
} catch (error) {
  console.error(explainError(error));
  process.exitCode = 1;
} finally {
  await Promise.all([flushErrorReports(), closeDb()]);
}
