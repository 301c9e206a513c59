import nextEnv from "@next/env";

/** Loads the .env files into process.env exactly as `next dev` does, and returns those it found. */
export function loadEnv() {
  return nextEnv.loadEnvConfig(process.cwd(), true, console, true).loadedEnvFiles;
}
