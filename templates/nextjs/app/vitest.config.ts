import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: {
    alias: {
      "@": here("./src"),
      // The package throws anywhere but in a React server build.
      "server-only": here("./node_modules/server-only/empty.js"),
    },
  },
  test: {
    include: ["{src,scripts}/**/*.test.{ts,tsx}"],
    unstubEnvs: true,
    // Starting an embedded database can take several seconds on a busy machine.
    testTimeout: 30_000,
    hookTimeout: 60_000,
  },
});
