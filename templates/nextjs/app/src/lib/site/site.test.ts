import { expect, test, vi } from "vitest";
import { robots, sitemap } from "./crawlers";
import { health } from "./health";
import { withSiteDefaults } from "./rewrites";
import { headline } from "./social-preview";

const check = vi.hoisted(() => vi.fn());
vi.mock("@/generated/health-checks", () => ({ healthChecks: [check] }));
vi.mock("@/generated/sitemap-pages", () => ({
  sitemapPages: [() => [{ path: "/q&a <1>", changed: "2026-01-02" }]],
}));

test("health follows its checks, runs them once for many callers, and gives no reason", async () => {
  vi.spyOn(console, "error").mockImplementationOnce(() => {});
  check.mockRejectedValueOnce(new Error("db.internal refused the password"));
  for (const response of await Promise.all([health(), health()])) {
    expect([response.status, await response.json()]).toEqual([503, { status: "unavailable" }]);
  }
  expect(check).toHaveBeenCalledOnce();
  expect((await health()).status).toBe(200);
});

test.each(["https://one.example", "https://two.example"])("crawlers are sent to %s", async (at) => {
  vi.stubEnv("APP_URL", `${at}/`);
  expect(await robots().text()).toContain(`Sitemap: ${at}/sitemap.xml`);
  const xml = await sitemap(["/", "/#features", "//elsewhere.example"]).text();
  expect(xml.split(`<loc>${at}/</loc>`)).toHaveLength(2);
  expect(xml).toContain(`<loc>${at}/q&amp;a%20%3C1%3E</loc><lastmod>2026-01-02</lastmod>`);
  expect(xml).not.toContain("elsewhere");
});

test.each([
  ["Zoe\u0308’s <Café> & Co", "Zoë’s <Café> & Co"],
  ["Заметки", "Заметки"],
  ["Ship 🚀 it ❤️", "Ship it"],
  ["🚀", "app.example"],
  ["日本語 Notes", "app.example"],
  ["a".repeat(200), `${"a".repeat(90)}…`],
])("the preview of %j needs no other font", (title, expected) => {
  expect(headline(title, "app.example")).toBe(expected);
});

test("the app's own rewrites come before the defaults", async () => {
  const own = { source: "/robots.txt", destination: "/mine" };
  const rewrites = await withSiteDefaults({ rewrites: async () => [own] }).rewrites?.();
  expect(rewrites).toHaveProperty("afterFiles.0", own);
});
