import "server-only";
import { type EnvKey, envKeys } from "@/generated/env";
import { project } from "./project";

const LOCAL_URL = "http://localhost:3000";
const LOOPBACK_HOST = /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])$/i;

const read = (name: string) => process.env[name]?.trim();
const isMissing = ({ name, unless }: EnvKey) => !read(name) && !(unless && read(unless));

/**
 * The app's origin, with no trailing slash. Call it while handling a request, not at import time:
 * a build has no keys.
 */
export function appUrl(): string {
  const value = read("APP_URL");
  if (!value) {
    throw new Error(`APP_URL is not set. Locally, run \`${project.run} setup\`.`);
  }
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new Error("APP_URL must be a whole address, such as https://app.example.com.");
  }
  // Next sets PORT to the port that it really took, which is not 3000 when that one is busy.
  if (url.origin === LOCAL_URL && process.env.PORT) url.port = process.env.PORT;
  return url.origin;
}

/** Whether the `hostname` of a URL names this machine. */
export function isLoopbackHost(hostname: string): boolean {
  return LOOPBACK_HOST.test(hostname);
}

/**
 * Whether other people can reach the app, which is so unless APP_URL is a loopback address. A local
 * `build` and `start` is not deployed, and `dev` behind a tunnel is.
 */
export function isDeployed(): boolean {
  const value = read("APP_URL");
  // Only a build, a script or a test runs without one.
  if (!value) return process.env.NODE_ENV === "production";
  return !(URL.canParse(value) && isLoopbackHost(new URL(value).hostname));
}

/**
 * Whether `flag`, such as RATE_LIMIT_IN_MEMORY, asks for a local stand-in for a vendor. A deployed
 * app never gets one, even if a developer's .env.local was copied to the server.
 */
export function usesStandIn(flag: string): boolean {
  return read(flag) === "true" && !isDeployed();
}

/** Whether a setting, written NAME or NAME=value, is in force. */
function isInForce(setting: string): boolean {
  const [name = "", value] = setting.split(/=(.*)/);
  return value === undefined ? Boolean(read(name)) : read(name) === value;
}

/** The keys that a production server needs and does not have. */
export function missingRequiredKeys(deployed = isDeployed()): EnvKey[] {
  const deployNeeds = (key: EnvKey) => key.requiredWhenDeployed || key.requiredWith.some(isInForce);
  return envKeys.filter(
    (key) => (key.required || (deployed && deployNeeds(key))) && isMissing(key),
  );
}

/** Each vendor that is not set up, with the names of its empty keys. */
export function unconfiguredServices(): { service: string; keys: string[] }[] {
  const byService = new Map<string, string[]>();
  for (const { name, service } of envKeys.filter(isMissing)) {
    if (service) byService.set(service, [...(byService.get(service) ?? []), name]);
  }
  return Array.from(byService, ([service, keys]) => ({ service, keys }));
}
