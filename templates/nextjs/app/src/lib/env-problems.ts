import "server-only";
import { type EnvKey, envKeys } from "@/generated/env";
import { envChecks } from "@/generated/env-checks";
import { trustedProxies } from "./client-address";
import { appUrl, isDeployed, missingRequiredKeys, unconfiguredServices } from "./env";

/** `text` names keys, and never their values. `preflight` fails on every problem. */
export type Problem = { key?: string; text: string; stopsServer: boolean };

const read = (name: string) => process.env[name]?.trim() ?? "";

/** Everything that is missing or unsafe in this process's environment, with one line for each key. */
export async function envProblems(
  deployed: boolean,
  moreChecks: readonly (() => unknown)[] = [],
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const isListed = (key: string) => problems.some((problem) => problem.key === key);
  const add = (key: string, text: string, stopsServer: boolean) => {
    if (!isListed(key)) problems.push({ key, text, stopsServer });
  };

  for (const { name, note } of missingRequiredKeys(deployed)) {
    add(name, `${name} is not set. ${note}`.trim(), true);
  }
  for (const key of envKeys) {
    const fault = valueFault(key, deployed);
    if (fault) add(key.name, `${key.name} ${fault}`, true);
  }
  for (const check of [appUrl, trustedProxies, ...envChecks, ...moreChecks]) {
    try {
      await check();
    } catch (error) {
      const text = error instanceof Error ? error.message : String(error);
      // A check that names a key which is listed already would only say the same again.
      const named = envKeys
        .map(({ name }) => name)
        .filter((name) => text.split(/\W+/).includes(name));
      if (!named.some(isListed)) problems.push({ key: named[0], text, stopsServer: true });
    }
  }
  for (const [name, text] of deployed ? oversights() : []) add(name, `${name} ${text}`, false);
  return problems;
}

export function listProblems(problems: readonly Pick<Problem, "text">[]): string {
  return problems.map(({ text }) => `  - ${text}`).join("\n");
}

function valueFault(key: EnvKey, deployed: boolean): string | undefined {
  const value = read(key.name);
  if (!value) return undefined;
  if (key.choices.length > 0 && !key.choices.includes(value)) {
    return `must be one of ${key.choices.join(", ")}.`;
  }
  if (!deployed) return undefined;
  if (value.length < key.minLength) {
    return `is too short to be safe. Use ${key.minLength} or more random characters: openssl rand -hex ${key.minLength}`;
  }
  if (key.unsafe && new RegExp(key.unsafe).test(value)) return `is unsafe. ${key.because}`.trim();
  return undefined;
}

/** What a server can run with, though a public one should not. */
function* oversights(): Generator<[key: string, text: string]> {
  if (!isDeployed()) {
    yield ["APP_URL", "names this machine, so the app would use its local stand-ins."];
  } else if (!/^https:/i.test(read("APP_URL"))) {
    yield ["APP_URL", "is not https://, so passwords and cookies would travel in clear text."];
  }
  if (read("NODE_TLS_REJECT_UNAUTHORIZED") === "0") {
    yield [
      "NODE_TLS_REJECT_UNAUTHORIZED",
      "turns off the check of every certificate. Take it out.",
    ];
  }
  for (const { name, standIn, minLength } of envKeys) {
    if (minLength > 0 && read(name) && new Set(read(name)).size < 8) {
      yield [name, `has too few different characters. Use: openssl rand -hex ${minLength}`];
    }
    if (standIn && read(name) && read(name) !== "false") {
      yield [name, "chooses a stand-in for a developer's machine. Take it out."];
    }
  }
  for (const { service, keys } of unconfiguredServices()) {
    // A key with a local value, such as a region's host, is often set while its vendor is off.
    const given = envKeys.find((key) => key.service === service && !key.local && read(key.name));
    if (!given) continue;
    for (const name of keys)
      yield [name, `is not set, but ${given.name} is. ${service} needs both.`];
  }
}
