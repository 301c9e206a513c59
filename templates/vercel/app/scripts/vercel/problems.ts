import { deployChecks } from "@/generated/deploy-checks";
import { envKeys } from "@/generated/env";
import { isLoopbackHost } from "@/lib/env";
import { envProblems } from "@/lib/env-problems";

function isLocalAddress(value: string): boolean {
  if (value.startsWith("pglite:")) return true;
  return URL.canParse(value) && isLoopbackHost(new URL(value).hostname);
}

/** Why this environment cannot be deployed. It names keys, and never their values. */
export async function deployProblems(): Promise<string[]> {
  if (!process.env.VERCEL_ENV) {
    return ["VERCEL_ENV is not set. Enable access to System Environment Variables in Vercel."];
  }
  const found = await envProblems(true, deployChecks);
  const problems = found.map(({ text }) => text);
  // On a server of your own, the database may be on the same machine. On Vercel nothing is.
  for (const { name, local, service } of envKeys) {
    const value = process.env[name]?.trim();
    if (!value || found.some(({ key }) => key === name)) continue;
    // A vendor's own setting, such as its region's host, may well be the same everywhere.
    if ((!service && value === local) || isLocalAddress(value)) {
      problems.push(`${name} has a value that is meant for a developer's machine.`);
    }
  }
  return problems;
}
