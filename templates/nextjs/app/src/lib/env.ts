import "server-only";
import { type EnvKey, envKeys } from "@/generated/env";
import { project } from "./project";

const LOCAL_URL = "http://localhost:3000";

const isEmpty = (name: string) => !process.env[name]?.trim();

/**
 * The app's origin, with no trailing slash. Call it while handling a request, not at import time:
 * a build has no keys.
 */
export function appUrl(): string {
  const value = process.env.APP_URL?.trim();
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

/** The keys that a production server needs and does not have. */
export function missingRequiredKeys(): EnvKey[] {
  return envKeys.filter((key) => key.required && isEmpty(key.name));
}

/** Each vendor that is not set up, with the names of its empty keys. */
export function unconfiguredServices(): { service: string; keys: string[] }[] {
  const byService = new Map<string, string[]>();
  for (const { name, service } of envKeys) {
    if (service && isEmpty(name)) byService.set(service, [...(byService.get(service) ?? []), name]);
  }
  return Array.from(byService, ([service, keys]) => ({ service, keys }));
}
