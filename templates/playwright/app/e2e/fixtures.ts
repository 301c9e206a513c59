import { test as base, expect, type Page } from "@playwright/test";

export { expect };

type Fixtures = {
  /** A test that provokes a console error pushes a pattern for it here. Any other fails it. */
  expectedErrors: RegExp[];
};

export const test = base.extend<Fixtures>({
  expectedErrors: [
    async ({ context }, use) => {
      const expected: RegExp[] = [];
      const errors: string[] = [];
      context.on("weberror", (event) => errors.push(String(event.error())));
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(`${message.text()} ${message.location().url}`);
      });
      await use(expected);
      const unexpected = errors.filter((error) => !expected.some((known) => known.test(error)));
      expect(unexpected, "errors in the browser's console").toEqual([]);
    },
    { auto: true },
  ],
});

/** Opens a page and waits until React has taken it over. A click before that can be lost. */
export async function open(page: Page, path: string) {
  const response = await page.goto(path);
  // Next.js adds this element once it has hydrated.
  await page.locator("next-route-announcer").waitFor({ state: "attached" });
  await page.evaluate(() => document.fonts.ready);
  return response;
}

export async function expectNoSidewaysScroll(page: Page): Promise<void> {
  const excess = await page.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  expect(excess, "pixels by which the page is wider than the screen").toBe(0);
}
