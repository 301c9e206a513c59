import type { NextConfig } from "next";

/** Only `build:image` makes a standalone server, because `next start` does not serve one. */
export function withImageOutput(config: NextConfig): NextConfig {
  if (process.env.BUILD_IMAGE !== "true") return config;
  const excludes = config.outputFileTracingExcludes;
  return {
    ...config,
    output: "standalone",
    outputFileTracingExcludes: {
      ...excludes,
      // A deployed app refuses the embedded database, which is a fifth of the output.
      "/**": [...(excludes?.["/**"] ?? []), "**/@electric-sql/pglite/dist/*.{wasm,data,gz}"],
    },
  };
}
