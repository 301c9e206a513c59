import { eq } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import {
  createTestBrowser,
  resetPassword,
  setUpTestMethods,
  type TestBrowser,
  tokenIn,
  waysOf,
} from "@/lib/auth/methods/testing";
import { account } from "@/lib/auth/schema";
import { getAuth } from "@/lib/auth/server";
import { createTestUser, testPassword as password } from "@/lib/auth/testing";
import { getDb } from "@/lib/db";
import { timeLimit } from "./callback";
import { socialSignIn } from "./method";
import { readyProviders } from "./providers";

const app = setUpTestMethods(socialSignIn);

type Person = { email: string; isVerified?: boolean; id?: string };
let person: Person;
const newAddress = () => `${crypto.randomUUID()}@example.com`;

/** Answers as Google's and GitHub's servers do, so that Better Auth's own clients are tested. */
async function vendors(input: RequestInfo | URL): Promise<Response> {
  const { email, isVerified = true, id = email } = person;
  const claims = { sub: id, name: "Ada", email, email_verified: isVerified };
  const idToken = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.x`;
  const answers: Record<string, unknown> = {
    "https://oauth2.googleapis.com/token": { access_token: "plain-token", id_token: idToken },
    "https://github.com/login/oauth/access_token": { access_token: "plain-token" },
    "https://api.github.com/user": { id, name: "Ada", email: null },
    "https://api.github.com/user/emails": [{ email, primary: true, verified: isVerified }],
  };
  return Response.json(answers[String(input)]);
}

function setKeys(value: string) {
  for (const name of ["GOOGLE", "GITHUB"]) {
    vi.stubEnv(`${name}_CLIENT_ID`, value);
    vi.stubEnv(`${name}_CLIENT_SECRET`, value);
  }
}

beforeEach(() => {
  setKeys("key");
  vi.stubEnv("SOCIAL_STAND_IN", "true");
  vi.spyOn(globalThis, "fetch").mockImplementation(vendors);
});
afterEach(() => {
  timeLimit.milliseconds = 10_000;
});

type Trip = { provider?: string; path?: string; query?: string; password?: string };

/** Goes to the provider and back, and returns the page where that ends. */
async function go(browser: TestBrowser, as: Person, trip: Trip = {}) {
  const { provider = "google", path = "/sign-in/social", query = "code=c", password } = trip;
  person = as;
  const { json, code } = await browser.post(path, { provider, password });
  if (code) return code;
  const state = new URL(json.url).searchParams.get("state");
  return (await browser.get(`/callback/${provider}?state=${state}&${query}`)).location;
}

describe.each(["google", "github"])("%s", (provider) => {
  it("signs up and in, with an event each, and stores no token in the clear", async () => {
    const [email, browser] = [newAddress(), createTestBrowser()];
    expect(await go(browser, { email }, { provider, path: "/sign-in/social?next=/a" })).toBe("/a");
    await go(browser, { email }, { provider });
    const user = await browser.user();
    expect(user).toMatchObject({ email, name: "Ada", emailVerified: true });
    expect(app.events).toEqual([`user_signed_up ${provider}`, `user_signed_in ${provider}`]);
    const [row] = await getDb().select().from(account).where(eq(account.userId, user.id));
    expect(row).toMatchObject({ accessToken: expect.not.stringContaining("plain"), idToken: null });
    expect((await browser.post("/get-access-token", { accountId: row?.id })).status).toBe(404);
    expect((await browser.post("/delete-user")).status).toBe(200);
  });

  it("neither makes nor joins an account for an address that it has not verified", async () => {
    const browser = createTestBrowser();
    for (const email of [newAddress(), (await createTestUser()).email]) {
      expect(await go(browser, { email, isVerified: false }, { provider })).toContain(
        "NOT_VERIFIED",
      );
    }
    expect(await browser.user()).toBeUndefined();
  });

  const outages = {
    refuses: async () => Response.json({ error: "bad_code" }, { status: 400 }),
    fails: () => Promise.reject(new TypeError("fetch failed")),
    hangs: () => new Promise<Response>(() => {}),
  };
  it.each(Object.entries(outages))("leads back to signing in when it %s", async (_, answer) => {
    timeLimit.milliseconds = 20;
    vi.mocked(fetch).mockImplementation(answer);
    const page = await go(createTestBrowser(), { email: newAddress() }, { provider });
    expect(page).toBe("/sign-in?error=invalid_code");
  });
});

describe("an address that has an account", () => {
  it("joins it, tells its owner, and passes neither a second factor nor a lockout", async () => {
    const [{ id, email }, browser] = [await createTestUser(), createTestBrowser()];
    app.lockedOut.push(id);
    expect(await go(browser, { email })).toContain("error=LOCKED_OUT");
    expect(browser.cookie()).toContain("lockout_pass");
    expect(app.mail).toMatchObject([{ to: email, text: expect.stringContaining("added: Google") }]);
    app.lockedOut = [];
    app.withSecondFactor.push(id);
    expect(await go(browser, { email }, { path: "/sign-in/social?next=/a" })).toBe(
      "/code?next=%2Fa",
    );
    expect(await browser.user()).toBeUndefined();
  });

  it("leaves nothing to somebody who only signed up with it", async () => {
    const [email, stranger, owner] = [newAddress(), createTestBrowser(), createTestBrowser()];
    await stranger.post("/sign-up/email", { name: "Mallory", email, password });
    await go(owner, { email });
    expect(await waysOf((await owner.user()).id)).toMatchObject([{ method: "google" }]);
    expect((await stranger.post("/sign-in/email", { email, password })).status).toBe(401);
  });

  it("settles an older, unconfirmed account first, and a stranger keeps no way in", async () => {
    const { id, email, cookie } = await createTestUser({ emailVerified: false });
    const [stranger, owner] = [createTestBrowser(cookie), createTestBrowser()];
    const link = () => go(stranger, { email: newAddress() }, { path: "/link-social", password });
    expect(await link()).toBe("CONFIRM_ADDRESS_FIRST");
    app.hasMailer = false;
    await link();
    expect(await go(owner, { email })).toContain("account_not_linked");

    app.hasMailer = true;
    const token = tokenIn(await go(owner, { email }));
    const { json } = await owner.post("/email-link/open", { token });
    expect([json.unconfirmed.wasUsed, await owner.user()]).toEqual([true, undefined]);
    await owner.post("/email-link/open", { token, newPassword: "the owner's password" });
    expect([await stranger.user(), app.cleanedUp]).toEqual([undefined, [id]]);
    expect(await waysOf(id)).toMatchObject([{ id: "password" }]);
    expect(await go(createTestBrowser(), { email })).toBe("/dashboard");
  });
});

it("is connected only with the password, and stays removed until it is connected again", async () => {
  const { id, email, cookie } = await createTestUser();
  const browser = createTestBrowser(cookie);
  const link = (password?: string) => go(browser, { email }, { path: "/link-social", password });
  expect(await link()).toBe("INVALID_PASSWORD");
  expect(await link(password)).toBe("/dashboard");
  await browser.post("/ways/remove", { id: (await waysOf(id))[1]?.id, password });
  expect(await go(createTestBrowser(), { email })).toContain("METHOD_REMOVED");
  await link(password);
  expect(await go(createTestBrowser(), { email })).toBe("/dashboard");
});

it("does not let a removed account back in when another is connected in its place", async () => {
  const { id, email, cookie } = await createTestUser();
  const browser = createTestBrowser(cookie);
  await go(createTestBrowser(), { email, id: "stolen" });
  await browser.post("/ways/remove", { id: (await waysOf(id))[1]?.id, password });
  await go(browser, { email, id: "new" }, { path: "/link-social", password });
  expect(await go(createTestBrowser(), { email, id: "stolen" })).toContain("METHOD_REMOVED");
  expect(await go(createTestBrowser(), { email, id: "new" })).toBe("/dashboard");
});

describe("a password reset", () => {
  it("cuts off a connected account, also in a sign-in that is under way", async () => {
    const [{ email, cookie }, thief] = [await createTestUser(), createTestBrowser()];
    await go(createTestBrowser(cookie), { email }, { path: "/link-social", password });
    const { internalAdapter } = await getAuth().$context;
    const { createSession } = internalAdapter;
    vi.spyOn(internalAdapter, "createSession").mockImplementationOnce(async (...args) => {
      await resetPassword(app.mail, email, password);
      return createSession(...args);
    });
    await go(thief, { email });
    expect(await thief.user()).toBeUndefined();
    expect(await go(thief, { email })).toContain("METHOD_REMOVED");
  });

  it("ends a connection that was begun before it", async () => {
    const { id, email, cookie } = await createTestUser();
    const thief = createTestBrowser(cookie);
    const { json } = await thief.post("/link-social", { provider: "google", password });
    await resetPassword(app.mail, email, password);
    person = { email: newAddress() };
    await thief.get(`/callback/google${new URL(json.url).search}&code=c`);
    expect(await waysOf(id)).toMatchObject([{ id: "password" }]);
  });
});

it("leads only to this site, in the browser that began, and takes no bare ID token", async () => {
  const browser = createTestBrowser();
  const path = "/sign-in/social?next=//other.invalid";
  expect(await go(createTestBrowser(), { email: newAddress() }, { path })).toBe("/dashboard");
  const { json } = await createTestBrowser().post(path, { provider: "google" });
  const back = await browser.get(`/callback/google${new URL(json.url).search}&code=c`);
  expect(back.location).toBe("/sign-in?error=state_mismatch");
  const bare = await browser.post(path, { provider: "google", idToken: { token: "t" } });
  expect([bare.code, await browser.user()]).toEqual(["ID_TOKEN_NOT_SUPPORTED", undefined]);
});

describe("the stand-in", () => {
  const asStandIn = (browser: TestBrowser, email: string) =>
    go(browser, { email }, { query: `code=${email}&verified=on` });

  it("signs in with no vendor, and what it made is no way in once there are keys", async () => {
    setKeys("");
    const browser = createTestBrowser();
    await asStandIn(browser, newAddress());
    const { id } = await browser.user();
    expect(fetch).not.toHaveBeenCalled();
    expect((await waysOf(id))[0]?.problem).toBeUndefined();
    setKeys("key");
    expect((await waysOf(id))[0]?.problem).toBeDefined();
  });

  it("is off in a deployed app, whatever its variable says", async () => {
    setKeys("");
    expect(readyProviders()).toHaveLength(2);
    const browser = createTestBrowser();
    const { json } = await browser.post("/sign-in/social", { provider: "google" });
    vi.stubEnv("APP_URL", "https://app.example.com");
    const back = await browser.get(
      `/callback/google${new URL(json.url).search}&code=a@example.com&verified=on`,
    );
    expect([readyProviders(), back.location]).toEqual([
      [],
      "/sign-in?error=oauth_provider_not_found",
    ]);
  });
});
