import { expect, it, vi } from "vitest";
import { attemptLimits } from "@/lib/auth/limits";
import {
  createTestBrowser,
  resetPassword,
  setUpTestMethods,
  type TestBrowser,
  tokenIn,
  waitSeconds,
  waysOf,
} from "@/lib/auth/methods/testing";
import { verification } from "@/lib/auth/schema";
import { getAuth } from "@/lib/auth/server";
import { createTestUser, testPassword as password } from "@/lib/auth/testing";
import { getDb } from "@/lib/db";
import { magicLinkSignIn } from "./method";
import { ADDRESS_HEADER, LINK_MINUTES, TOKEN_HEADER } from "./protocol";

const app = setUpTestMethods(magicLinkSignIn);
const newAddress = () => `${crypto.randomUUID()}@example.com`;

async function ask(email: string, browser = createTestBrowser(), query = "") {
  await browser.post(`/sign-in/magic-link${query}`, { email, name: "Mallory" });
  return { browser, token: tokenIn(app.mail.at(-1)?.text) };
}

function open({ browser, token }: { browser: TestBrowser; token: string }, typed = "") {
  const headers = { [TOKEN_HEADER]: token, [ADDRESS_HEADER]: encodeURIComponent(typed) };
  return browser.get("/magic-link/verify?next=/teams", headers);
}

it("signs up and in, once for each link, with an event each", async () => {
  const email = newAddress();
  const link = await ask(email.toUpperCase());
  expect(JSON.stringify(await getDb().select().from(verification))).not.toContain(link.token);
  await open(link);
  expect(await link.browser.user()).toMatchObject({
    email,
    name: email.split("@")[0],
    emailVerified: true,
  });
  expect((await open(link)).code).toBe("INVALID_TOKEN");
  await open(await ask(email));
  expect(app.events).toEqual(["user_signed_up magic-link", "user_signed_in magic-link"]);
  expect((await link.browser.post("/delete-user")).status).toBe(200);
});

it("survives a scanner, and elsewhere asks for the address", async () => {
  const email = `a+${newAddress()}`;
  const { token } = await ask(email);
  const browser = createTestBrowser();
  expect((await browser.get(`/magic-link/verify?token=${token}`)).code).toBe("INVALID_TOKEN");
  expect((await open({ browser, token })).code).toBe("ADDRESS_NEEDED");
  expect((await open({ browser, token }, newAddress())).code).toBe("WRONG_ADDRESS");
  await ask(newAddress(), browser);
  expect((await open({ browser, token })).code).toBe("ADDRESS_NEEDED");
  await open({ browser, token }, email.toUpperCase());
  expect(await browser.user()).toMatchObject({ email });
});

it("lets in one of several requests at once", async () => {
  const link = await ask((await createTestUser()).email);
  const answers = await Promise.all([1, 2, 3].map(() => open(link)));
  expect(answers.map(({ code }) => code).sort()).toEqual([
    "INVALID_TOKEN",
    "INVALID_TOKEN",
    undefined,
  ]);
});

it("ends with time, and with a new password", async () => {
  const { email, cookie } = await createTestUser();
  const first = await ask(email);
  await createTestBrowser(cookie).post("/change-password", {
    currentPassword: password,
    newPassword: password,
  });
  expect((await open(first)).code).toBe("INVALID_TOKEN");
  const second = await ask(email);
  waitSeconds(LINK_MINUTES * 60);
  expect((await open(second)).code).toBe("INVALID_TOKEN");
});

it("answers any address alike, limits each, and leads only to this site", async () => {
  const post = (email: string) =>
    createTestBrowser().post("/sign-in/magic-link?next=//other.invalid", { email });
  for (const email of [newAddress(), (await createTestUser()).email]) {
    for (let n = 0; n < attemptLimits.emails.max; n++)
      expect((await post(email)).json).toEqual({ status: true });
    expect((await post(email)).code).toBe("TOO_MANY_LINKS");
  }
  expect(app.mail.at(-1)?.text).not.toContain("other.invalid");
  expect((await post("a@b")).code).toBe("INVALID_EMAIL");
  app.hasMailer = false;
  expect((await post(newAddress())).code).toBe("NO_MAILER");
});

it("offers the link itself only with the local outbox, which a deployed app never has", async () => {
  async function offered() {
    const body = JSON.stringify({ email: newAddress() });
    const request = { method: "POST", body, headers: { "content-type": "application/json" } };
    const url = "http://app.localhost/api/auth/sign-in/magic-link";
    return (await getAuth().handler(new Request(url, request))).headers.get("x-outbox-url");
  }
  expect(await offered()).toBeNull();
  app.isOutbox = true;
  expect(await offered()).toContain("#token=");
  vi.stubEnv("APP_URL", "https://app.example.com");
  expect(await offered()).toBeNull();
});

it("passes neither a lockout nor a second factor", async () => {
  const { id, email } = await createTestUser();
  const browser = createTestBrowser();
  app.lockedOut.push(id);
  expect((await open(await ask(email, browser))).code).toBe("LOCKED_OUT");
  app.lockedOut = [];
  app.withSecondFactor.push(id);
  expect((await open(await ask(email, browser))).json.url).toBe("/code?next=%2Fteams");
  expect(await browser.user()).toBeUndefined();
});

it("warns before it takes an unconfirmed account, and then runs the clean-ups", async () => {
  const { id, email, cookie } = await createTestUser({ emailVerified: false });
  const [stranger, link] = [createTestBrowser(cookie), await ask(email)];
  const token = tokenIn((await open(link)).json.url);
  const { json } = await link.browser.post("/email-link/open", { token });
  expect([json.unconfirmed.wasUsed, (await stranger.user()).id]).toEqual([true, id]);
  await link.browser.post("/email-link/open", { token, newPassword: "the owner's password" });
  expect([(await link.browser.user()).id, await stranger.user()]).toEqual([id, undefined]);
  expect(app.cleanedUp).toEqual([id]);
});

it("can be removed and added, and counts as a way in only while mail can be sent", async () => {
  const { id, email, cookie } = await createTestUser();
  const browser = createTestBrowser(cookie);
  const remove = (id: string) => browser.post("/ways/remove", { id, password });
  app.hasMailer = false;
  expect((await remove("password")).code).toBe("LAST_WAY");
  app.hasMailer = true;
  await remove("magic-link");
  expect((await open(await ask(email))).code).toBe("METHOD_REMOVED");
  expect((await browser.post("/ways/add-magic-link")).code).toBe("INVALID_PASSWORD");
  await browser.post("/ways/add-magic-link", { password });
  await Promise.all([remove("password"), remove("magic-link")]);
  expect(await waysOf(id)).toHaveLength(1);
});

it("stays through a password reset, and stays removed through one", async () => {
  const [kept, removed] = [await createTestUser(), await createTestUser()];
  await createTestBrowser(removed.cookie).post("/ways/remove", { id: "magic-link", password });
  for (const { email } of [kept, removed]) await resetPassword(app.mail, email, password);
  expect(await waysOf(kept.id)).toMatchObject([{ id: "password" }, { id: "magic-link" }]);
  expect(await waysOf(removed.id)).toMatchObject([{ id: "password" }]);
});
