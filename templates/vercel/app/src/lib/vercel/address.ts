import type { NextConfig } from "next";

const read = (name: string) => process.env[name]?.trim();

function origin(name: string): string | undefined {
  const host = read(name);
  return host ? `https://${host}` : undefined;
}

/** Sets APP_URL from the addresses that Vercel gave this deployment. Elsewhere it does nothing. */
export function adoptVercelAddress(): void {
  const deployment = origin("VERCEL_URL");
  const environment = read("VERCEL_TARGET_ENV") || read("VERCEL_ENV");
  if (!deployment || !environment || environment === "development") return;

  if (environment === "production") {
    const address = read("APP_URL") || origin("VERCEL_PROJECT_PRODUCTION_URL");
    if (address) process.env.APP_URL = address;
    return;
  }

  // A new variable goes to every environment by default, so a preview's APP_URL is usually
  // production's. Its emails and redirects would lead there.
  const chosen = read(environment === "preview" ? "PREVIEW_APP_URL" : "APP_URL");
  const branch = origin("VERCEL_BRANCH_URL");
  process.env.APP_URL = chosen || branch || deployment;

  // A preview is opened at its branch's address or its own, and Better Auth checks the origin.
  // Never *.vercel.app: anybody can deploy there.
  const trusted = [...(read("BETTER_AUTH_TRUSTED_ORIGINS")?.split(",") ?? []), deployment, branch];
  process.env.BETTER_AUTH_TRUSTED_ORIGINS = [...new Set(trusted.filter(Boolean))].join(",");
}

/** The same for pages that are rendered during the build, whose workers inherit the result. */
export function withVercelAddress(config: NextConfig): NextConfig {
  adoptVercelAddress();
  return config;
}
