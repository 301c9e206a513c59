import { afterEach, expect, test, vi } from "vitest";
import { mockPostHog } from "./testing";

const TOKEN = "k3Jd9sLq0PzXw8VbN2mRt5Yc";

/** As much of a browser as the real SDK needs in order to send events. */
function openPage(address: string) {
  const location = new URL(address);
  const listeners = { addEventListener() {}, removeEventListener() {} };
  const navigator = { userAgent: "Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0" };
  // The SDK parses an address by assigning it to a link.
  const createElement = () => new URL(address);
  const document = { ...listeners, createElement, location, URL: address, referrer: address };
  const browser = { location, navigator, document, screen: {} };
  vi.stubGlobal("window", { ...listeners, ...browser, fetch, console });
  for (const [name, value] of Object.entries(browser)) vi.stubGlobal(name, value);
  return location;
}

afterEach(() => {
  vi.unstubAllGlobals();
});

test("a visit is tied to the user until sign-out, and its token stays behind", async () => {
  const posthog = await mockPostHog();
  const link = `https://app.example/reset-password?t=${TOKEN}&utm_source=mail#token=${TOKEN}`;
  const location = openPage(link);
  const { setAnalyticsUser, track } = await import("./client");

  track("$pageview", {});
  setAnalyticsUser(null);
  setAnalyticsUser("user_1");
  location.href = "https://app.example/account";
  track("$pageview", {});
  setAnalyticsUser(null);
  location.href = "https://app.example/";
  track("$pageview", {});

  await vi.waitUntil(() => posthog.events.length >= 4, 10_000);
  const views = posthog.events.filter(({ event }) => event === "$pageview");
  // Each event has a request of its own, so they can arrive in any order.
  const [first, signedIn, signedOut] = ["/reset-password", "/account", "/"].map(
    (path) => views.find(({ properties }) => properties.$pathname === path)?.properties,
  );
  expect(first?.$current_url).toBe("https://app.example/reset-password?utm_source=mail");
  expect(signedIn).toMatchObject({ $pathname: "/account", distinct_id: "user_1" });
  expect(["user_1", first?.distinct_id, undefined]).not.toContain(signedOut?.distinct_id);

  const identify = posthog.events.find(({ event }) => event === "$identify");
  expect(identify?.properties.$anon_distinct_id).toBe(first?.distinct_id);
  expect(posthog.requests.join("\n")).not.toContain(TOKEN);
});
