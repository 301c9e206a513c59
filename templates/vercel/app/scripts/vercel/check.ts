// A server that cannot start would replace one that works. A build that fails replaces nothing.
import { appUrl, unconfiguredServices } from "@/lib/env";
import { loadBuildEnv } from "./load-env";
import { deployProblems } from "./problems";

loadBuildEnv();
const problems = await deployProblems();
if (problems.length > 0) {
  const list = problems.map((problem) => `  ${problem}`).join("\n");
  console.error(`This cannot be deployed:\n${list}\nSee the Vercel section of docs/onboard.md.`);
  process.exit(1);
}

console.log(`Building for ${process.env.VERCEL_ENV}, at ${appUrl()}`);
for (const { service, keys } of unconfiguredServices()) {
  console.log(`Not set for ${service}: ${keys.join(", ")}`);
}
