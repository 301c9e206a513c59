// Checks an environment as a deployed server will. It opens no connection and prints no value.
import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs, parseEnv } from "node:util";
import nextEnv from "@next/env";
import { envKeys } from "@/generated/env";
import { hostEnv } from "@/generated/host-env";
import { unconfiguredServices } from "@/lib/env";
import { envProblems, listProblems } from "@/lib/env-problems";

const usage = `Usage: preflight [FILE]
With FILE, checks that env file and nothing else. Without, checks this shell's variables and
the env files that a production server reads, except for .env.local.`;

const LOCAL_FILE = ".env.local";
const PRODUCTION_FILES = [".env.production.local", ".env.production", ".env"];

function readEnvFile(path: string): string {
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  if (statSync(path).isDirectory()) throw new Error(`${path} is a folder.`);
  const contents = readFileSync(path, "utf8");
  if (contents.includes("\0")) throw new Error(`${path} looks like UTF-16. Save it as UTF-8.`);
  return contents;
}

/** Makes process.env what the server would have, and says where that comes from. */
function loadEnvironment(file: string | undefined): string {
  const paths = file ? [file] : PRODUCTION_FILES.filter((path) => existsSync(path));
  const files = paths.map((path) => ({ path, contents: readEnvFile(path), env: {} }));
  if (file) for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, { NODE_ENV: "production" });
  nextEnv.processEnv(files, process.cwd(), console, true);
  for (const fillIn of hostEnv) fillIn();
  return file ?? ["this shell's variables", ...paths].join(", ");
}

/** Whoever can read a developer's machine could use such a secret against production. */
function copiedSecrets(file: string | undefined): { text: string }[] {
  if (!existsSync(LOCAL_FILE) || (file && resolve(file) === resolve(LOCAL_FILE))) return [];
  const local: Record<string, string | undefined> = { ...parseEnv(readEnvFile(LOCAL_FILE)) };
  return envKeys
    .filter(({ name, secret }) => secret && local[name] && local[name] === process.env[name])
    .map(({ name }) => ({ text: `${name} is the same as in ${LOCAL_FILE}. Make a new one.` }));
}

function printNotes(): void {
  for (const { name, sandbox } of envKeys) {
    const value = process.env[name]?.trim();
    if (sandbox && value && new RegExp(sandbox).test(value)) {
      console.log(`Note: ${name} selects the vendor's sandbox, where nothing is real.`);
    }
  }
  for (const { service, keys } of unconfiguredServices()) {
    console.log(`Note: ${service} is off without ${keys.join(", ")}.`);
  }
}

async function preflight(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  });
  if (values.help) return console.log(usage);
  if (positionals.length > 1) throw new Error("Give one file at most.");
  const [file] = positionals;

  console.log(`Checking ${loadEnvironment(file)}.`);
  if (!file && existsSync(LOCAL_FILE)) {
    console.log(`Note: ${LOCAL_FILE} is left out. A server that is started here would read it.`);
  }
  const problems = [...(await envProblems(true)), ...copiedSecrets(file)];
  if (problems.length > 0) {
    console.error(`Not ready for production:\n${listProblems(problems)}\nSee docs/onboard.md.`);
    process.exitCode = 1;
    return;
  }
  printNotes();
  console.log("Ready for production.");
}

try {
  await preflight();
} catch (error) {
  console.error(`${error instanceof Error ? error.message : String(error)}\n${usage}`);
  process.exitCode = 2;
}
