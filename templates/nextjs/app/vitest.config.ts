import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { configDefaults, defineConfig } from "vitest/config";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** These call vendors' real services, so only the `test:sandbox` script runs them. */
const SANDBOX_TESTS = "{src,scripts}/**/*.sandbox.test.ts";

export default defineConfig(({ mode }) => {
  const sandbox = mode === "sandbox";
  if (sandbox && existsSync(here(".env.sandbox"))) process.loadEnvFile(here(".env.sandbox"));

  return {
    resolve: {
      alias: {
        "@": here("./src"),
        // The package throws anywhere but in a React server build.
        "server-only": here("./node_modules/server-only/empty.js"),
      },
    },
    test: {
      include: [sandbox ? SANDBOX_TESTS : "{src,scripts}/**/*.test.{ts,tsx}"],
      exclude: [...configDefaults.exclude, ...(sandbox ? [] : [SANDBOX_TESTS])],
      setupFiles: ["src/lib/test-request.ts"],
      unstubEnvs: true,
      // The default leaves a core free, which is half of a CI machine, and some tests only wait.
      maxWorkers: availableParallelism() + 1,
      // Starting an embedded database can take several seconds on a busy machine.
      testTimeout: 30_000,
      hookTimeout: 60_000,
    },
  };
});
