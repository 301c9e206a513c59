// For tests of a way to sign in.
import { afterEach, beforeEach, vi } from "vitest";
import { GET } from "@/app/api/auth/[...all]/route";
import { eventSinks } from "@/generated/event-sinks";
import { lockouts } from "@/generated/lockouts";
import { type Mail, mailers } from "@/generated/mailers";
import { resetCleanups } from "@/generated/reset-cleanups";
import { signInMethods } from "@/generated/sign-in-methods";
import { setUpTestDatabase } from "@/lib/db/testing";
import { appUrl } from "@/lib/env";
import { findAccount } from "../email-links/store";
import { RECENT_SIGN_IN_SECONDS } from "../limits";
import { postToAuth, setUpTestAuth } from "../testing";
import type { SignInMethod } from "./types";
import { listWays } from "./ways";

function fill<Entry>(slot: readonly Entry[], ...entries: Entry[]): void {
  (slot as Entry[]).splice(0, slot.length, ...entries);
}

/** Runs a file's tests with only these methods installed. It returns what they can set and watch. */
export function setUpTestMethods(...methods: SignInMethod[]) {
  const app = {
    hasMailer: true,
    isOutbox: false,
    mail: [] as Mail[],
    events: [] as string[],
    /** Each is a list of users' ids. */
    cleanedUp: [] as string[],
    lockedOut: [] as string[],
    withSecondFactor: [] as string[],
  };
  const isOn = async (id: string) => app.withSecondFactor.includes(id);
  const secondFactor = { isOn, begin: async () => {}, page: "/code" };
  fill(signInMethods, ...methods, { plugin: { id: "test-factor" }, secondFactor });
  fill(mailers, {
    get isOutbox() {
      return app.isOutbox;
    },
    isReady: () => app.hasMailer,
    send: async (mail) => void app.mail.push(mail),
  });
  fill(lockouts, async (id) => app.lockedOut.includes(id));
  fill(resetCleanups, async (id) => void app.cleanedUp.push(id));
  fill(eventSinks, async ({ name, properties }) => {
    app.events.push([name, ...Object.values(properties)].join(" "));
  });

  setUpTestDatabase();
  setUpTestAuth();
  beforeEach(() => {
    Object.assign(app, { hasMailer: true, isOutbox: false, mail: [], events: [], cleanedUp: [] });
    // Better Auth logs each refusal, and these tests cause many.
    vi.spyOn(console, "error").mockImplementation(() => {});
    vi.spyOn(console, "warn").mockImplementation(() => {});
  });
  afterEach(() => {
    vi.restoreAllMocks();
    vi.useRealTimers();
  });
  return app;
}

/** Talks to /api/auth and keeps its cookies. It follows no redirect. */
export function createTestBrowser(cookie = "") {
  const jar = new Map<string, string>();
  function keep(cookies: string) {
    for (const pair of cookies.split("; ")) jar.set(pair.split("=")[0] ?? "", pair);
  }
  keep(cookie);

  const browser = {
    cookie: () => [...jar.values()].filter((pair) => !pair.endsWith("=")).join("; "),
    async post(path: string, body: object = {}) {
      const answer = await postToAuth(path, body, { cookie: browser.cookie() });
      keep(answer.cookie);
      return answer;
    },
    async get(path: string, extra: Record<string, string> = {}) {
      const headers = { cookie: browser.cookie(), ...extra };
      const response = await GET(new Request(`${appUrl()}/api/auth${path}`, { headers }));
      for (const set of response.headers.getSetCookie()) keep(set.split(";")[0] ?? "");
      const json = await response.json().catch(() => null);
      const location = response.headers.get("location")?.replace(appUrl(), "");
      return { status: response.status, code: json?.code, json, location };
    },
    user: async () => (await browser.get("/get-session")).json?.user,
  };
  return browser;
}

export type TestBrowser = ReturnType<typeof createTestBrowser>;

export async function waysOf(userId: string) {
  const owner = await findAccount({ id: userId });
  return owner ? listWays(owner) : [];
}

/** Moves the clock on, by default until no sign-in is recent. */
export function waitSeconds(seconds = RECENT_SIGN_IN_SECONDS): void {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + seconds * 1000 });
}

/** Does what an account's owner does with "Forgot your password?". */
export async function resetPassword(mail: Mail[], email: string, newPassword: string) {
  await postToAuth("/request-password-reset", { email });
  return postToAuth("/reset-password", { token: tokenIn(mail.at(-1)?.text), newPassword });
}

export const tokenIn = (text = "") => text.match(/#token=(\w+)/)?.[1] ?? "";
