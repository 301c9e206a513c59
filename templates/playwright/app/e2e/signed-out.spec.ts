import { nav } from "@/generated/nav";
import { expect, test } from "./fixtures";

for (const { href } of nav.filter(({ area }) => area === "app")) {
  test(`${href} turns away a visitor who is not signed in`, async ({ page, expectedErrors }) => {
    expectedErrors.push(/status of 40[134]/);
    const response = await page.goto(href);
    // A page may deny that it exists, in place of redirecting.
    if (response?.ok()) await expect(page).not.toHaveURL(href);
    else expect([401, 403, 404]).toContain(response?.status());
  });
}
