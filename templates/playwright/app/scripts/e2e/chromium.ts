import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";

const installed = [
  "/usr/bin/chromium",
  "/usr/bin/chromium-browser",
  "/opt/google/chrome/chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** The browser that CHROMIUM_PATH names, else Playwright's own, else the machine's. */
export function findChromium(): string {
  const named = process.env.CHROMIUM_PATH;
  const found = (named ? [named] : [chromium.executablePath(), ...installed]).find(existsSync);
  if (found) return found;
  throw new Error(
    named
      ? `CHROMIUM_PATH is ${named}, and there is no such file.`
      : "There is no browser to test with. Run `npx playwright install chromium`, or set CHROMIUM_PATH to a Chrome or Chromium.",
  );
}
