import "server-only";
import { createPolar, errors, type Polar } from "./sdk";

const keys = ["POLAR_ACCESS_TOKEN", "POLAR_WEBHOOK_SECRET"];

/** The SDK's own default is production. Here real money takes a setting. */
function environment() {
  const name = process.env.POLAR_ENVIRONMENT?.trim() || "sandbox";
  return name === "sandbox" || name === "production" ? name : undefined;
}

/** Both keys, because without the webhook a cancelled customer would keep their plan for ever. */
export function missingPolarKeys(): string[] {
  const missing = keys.filter((key) => !process.env[key]?.trim());
  return environment() ? missing : [...missing, "POLAR_ENVIRONMENT"];
}

export function getPolar(): Polar {
  const [accessToken, missing] = [process.env.POLAR_ACCESS_TOKEN?.trim(), missingPolarKeys()];
  if (!accessToken || missing.length > 0) {
    throw new Error(`Polar is not set up: check ${missing.join(" and ")}.`);
  }
  return connect(accessToken);
}

/** For making products, which needs no webhook. A token does not show where it is from. */
export function getPolarSandbox(): Polar {
  if (environment() !== "sandbox") {
    throw new Error("POLAR_ENVIRONMENT is not sandbox, so nothing was sent.");
  }
  const accessToken = process.env.POLAR_ACCESS_TOKEN?.trim();
  if (!accessToken) throw new Error("Set POLAR_ACCESS_TOKEN in .env.local to a sandbox's token.");
  return connect(accessToken);
}

function connect(accessToken: string): Polar {
  // POLAR_MOCK_PORT sends every call to a mock on this machine. It cannot name another host.
  const port = process.env.POLAR_MOCK_PORT;
  const baseUrl = port ? `http://127.0.0.1:${Number(port)}` : undefined;
  // In seconds, and short: Polar gives up on a webhook after ten.
  return createPolar({ accessToken, environment: environment(), baseUrl, timeout: 5 });
}

/** The SDK throws this class for any 404, also the one for a retired API version (POLAR-2). */
export function isNotFound(error: unknown): boolean {
  return error instanceof errors.ResourceNotFound && error.error.error === "ResourceNotFound";
}
