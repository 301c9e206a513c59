import { defineConfig, devices } from "@playwright/test";
import { findChromium } from "./scripts/e2e/chromium";

// Not the port of `e2e:serve`, so that both can run.
const port = process.env.E2E_PORT || "3101";
const screens = {
  desktop: devices["Desktop Chrome"],
  phone: { ...devices["Pixel 7"], viewport: { width: 390, height: 844 } },
};

export default defineConfig({
  testDir: "e2e",
  outputDir: ".data/playwright",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    baseURL: `http://localhost:${port}`,
    launchOptions: { executablePath: findChromium() },
    screenshot: "only-on-failure",
    trace: "retain-on-failure",
  },
  projects: Object.entries(screens).flatMap(([screen, device]) =>
    (["light", "dark"] as const).map((colorScheme) => ({
      name: `${screen}-${colorScheme}`,
      use: { ...device, colorScheme },
    })),
  ),
  webServer: {
    command: "node --import tsx scripts/e2e/serve.ts",
    // Playwright forces colour otherwise, and Node.js complains where NO_COLOR is set.
    env: { E2E_PORT: port, FORCE_COLOR: "0" },
    url: `http://localhost:${port}`,
    // A server that is there already may have real data, or old code.
    reuseExistingServer: false,
    // It builds first.
    timeout: 600_000,
  },
});
