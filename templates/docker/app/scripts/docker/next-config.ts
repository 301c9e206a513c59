import type { NextConfig } from "next";

/** Only `build:image` makes a standalone server, because `next start` does not serve one. */
export function withImageOutput(config: NextConfig): NextConfig {
  return process.env.BUILD_IMAGE === "true" ? { ...config, output: "standalone" } : config;
}
