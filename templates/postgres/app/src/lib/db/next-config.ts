import type { NextConfig } from "next";

/** PGlite finds its WebAssembly beside its own files, so it must stay out of the bundle. */
export function withDatabase(config: NextConfig): NextConfig {
  return {
    ...config,
    serverExternalPackages: [...(config.serverExternalPackages ?? []), "@electric-sql/pglite"],
  };
}
