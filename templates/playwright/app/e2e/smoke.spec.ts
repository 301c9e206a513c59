import { nav } from "@/generated/nav";
import { expect, expectNoSidewaysScroll, open, test } from "./fixtures";

/** Add your own public pages here. Those of the batteries come from the navigation. */
const ownPages = ["/"];

const linked = nav.filter(({ area, href }) => area !== "app" && href.startsWith("/"));

for (const path of new Set([...ownPages, ...linked.map(({ href }) => href)])) {
  test(`${path} opens, fits the screen and follows the system's mode`, async ({
    page,
    colorScheme,
  }) => {
    const response = await open(page, path);
    expect(response?.status()).toBe(200);
    await expect(page).toHaveTitle(/\S/);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await expect(page.locator("html.dark")).toHaveCount(colorScheme === "dark" ? 1 : 0);
    await expectNoSidewaysScroll(page);
  });
}

test("an unknown address is a 404 with a way home", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 404.*\/no-such-page$/);
  const response = await open(page, "/no-such-page");
  expect(response?.status()).toBe(404);
  await expectNoSidewaysScroll(page);
  await page.locator('a[href="/"]').first().click();
  await expect(page).toHaveURL("/");
});
