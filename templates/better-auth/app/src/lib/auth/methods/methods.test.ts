import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { eq } from "drizzle-orm";
import { describe, expect, it, vi } from "vitest";
import { getDb } from "@/lib/db";
import { listDevices } from "../devices";
import { account } from "../schema";
import { getAuth } from "../server";
import { createTestUser, testPassword as password } from "../testing";
import {
  createTestBrowser,
  resetPassword,
  setUpTestMethods,
  tokenIn,
  waitSeconds,
  waysOf,
} from "./testing";

// A method that somebody adds later, and that knows nothing of second factors or lockouts.
const signInByKey = createAuthEndpoint("/sign-in/key", { method: "POST" }, async (ctx) => {
  const user = await ctx.context.internalAdapter.findUserById(ctx.body.id);
  if (!user) throw ctx.error("UNAUTHORIZED");
  const session = await ctx.context.internalAdapter.createSession(user.id);
  await setSessionCookie(ctx, { session, user });
  return { status: true };
});

const app = setUpTestMethods({
  plugin: { id: "keys", endpoints: { signInByKey } },
  async listWays(owner, db) {
    const rows = await db.select().from(account).where(eq(account.userId, owner.id));
    return rows
      .filter(({ providerId }) => providerId === "key")
      .map(({ id, scope }) => ({
        id,
        method: "key",
        label: "Key",
        problem: scope ?? undefined,
        remove: (tx) => tx.delete(account).where(eq(account.id, id)),
      }));
  },
});

async function addKey(userId: string, problem?: string) {
  const id = crypto.randomUUID();
  await getDb()
    .insert(account)
    .values({ id, userId, accountId: id, providerId: "key", scope: problem });
  return id;
}

async function signedIn(details = {}) {
  const user = await createTestUser(details);
  return { ...user, browser: createTestBrowser(user.cookie) };
}

async function withoutPassword() {
  const user = await signedIn();
  await addKey(user.id);
  await user.browser.post("/ways/remove", { id: "password", password });
  return user;
}

const lastToken = () => tokenIn(app.mail.at(-1)?.text);

describe("a second factor", () => {
  it("holds every new session, also of a method that does not ask for it", async () => {
    const { id, email } = await signedIn();
    app.withSecondFactor.push(id);
    app.events = [];
    const browser = createTestBrowser();
    for (const path of ["/sign-in/email", "/sign-in/key"]) {
      const { json, cookie } = await browser.post(`${path}?next=/teams`, { id, email, password });
      expect(json).toMatchObject({ code: "SECOND_FACTOR_REQUIRED", url: "/code?next=%2Fteams" });
      expect(cookie).not.toContain("session_token");
    }
    const { internalAdapter } = await getAuth().$context;
    await expect(internalAdapter.createSession(id)).rejects.toThrow("second factor");
    expect(await listDevices(id)).toHaveLength(1);
    expect(app.events).toEqual([]);
  });

  it("outlasts a password reset", async () => {
    const { id, email } = await signedIn();
    app.withSecondFactor.push(id);
    const browser = createTestBrowser();
    await browser.post("/request-password-reset", { email });
    const reset = await browser.post("/reset-password", {
      token: lastToken(),
      newPassword: password,
    });
    expect([reset.status, await browser.user()]).toEqual([200, undefined]);
    expect((await browser.post("/sign-in/email", { email, password })).code).toBe(
      "SECOND_FACTOR_REQUIRED",
    );
  });

  it("holds the session that confirming an address starts", async () => {
    const { id, email } = await signedIn({ emailVerified: false });
    app.withSecondFactor.push(id);
    const browser = createTestBrowser();
    await browser.post("/sign-in/email?next=/teams", { email, password });
    const move = await browser.post("/email-link/change", { email: "new@example.com", password });
    expect(move.status).toBe(401);
    const { json } = await browser.post("/email-link/open", { token: lastToken() });
    expect([json.url, await browser.user()]).toEqual(["/code?next=%2Fteams", undefined]);
  });

  it.each([true, false])(
    "comes before a locked-out user's pass (verified: %s)",
    async (emailVerified) => {
      const { id, email } = await signedIn({ emailVerified });
      app.lockedOut.push(id);
      const signIn = () => createTestBrowser().post("/sign-in/email", { email, password });
      expect((await signIn()).cookie).toContain("lockout_pass");
      app.withSecondFactor.push(id);
      expect(await signIn()).toMatchObject({ code: "SECOND_FACTOR_REQUIRED", cookie: "" });
    },
  );

  it("lets a session change its password, without making it a recent sign-in", async () => {
    const { id, browser } = await signedIn();
    app.withSecondFactor.push(id);
    waitSeconds();
    const change = { currentPassword: password, newPassword: password, revokeOtherSessions: true };
    expect((await browser.post("/change-password", change)).status).toBe(200);
    expect((await browser.post("/delete-user", { password })).code).toBe("SIGN_IN_AGAIN");
  });
});

describe("removing a way to sign in", () => {
  it("never takes the last one that works, by any endpoint", async () => {
    const { id, browser } = await signedIn();
    const broken = await addKey(id, "Not available");
    expect((await browser.post("/ways/remove", { id: "password", password })).code).toBe(
      "LAST_WAY",
    );
    expect((await browser.post("/unlink-account", { accountId: broken })).status).toBe(404);
    expect((await browser.post("/ways/remove", { id: broken, password })).status).toBe(200);
    expect(await waysOf(id)).toMatchObject([{ id: "password" }]);
  });

  it("leaves one when all are removed at once", async () => {
    const { id, browser } = await withoutPassword();
    for (let n = 0; n < 4; n++) await addKey(id);
    const ways = await waysOf(id);
    const answers = await Promise.all(ways.map(({ id }) => browser.post("/ways/remove", { id })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 409]);
    expect(await waysOf(id)).toHaveLength(1);
  });

  it("takes the password, signs out other devices and tells the owner", async () => {
    const [{ id, email, browser }, other] = [await signedIn(), await signedIn()];
    const [key, othersKey] = [await addKey(id), await addKey(other.id)];
    const phone = createTestBrowser();
    await phone.post("/sign-in/key", { id });
    const remove = (id: string, password?: string) =>
      browser.post("/ways/remove", { id, password });
    expect((await remove(key)).code).toBe("INVALID_PASSWORD");
    expect((await remove(key, "wrong password")).code).toBe("INVALID_PASSWORD");
    expect((await remove(othersKey, password)).code).toBe("NO_SUCH_WAY");
    expect((await remove(key, password)).status).toBe(200);
    expect([(await browser.user()).id, await phone.user()]).toEqual([id, undefined]);
    expect(app.mail).toMatchObject([{ to: email, text: expect.stringContaining("removed: Key") }]);
    expect(app.events).toContain("sign_in_method_removed key");
  });

  it("happens to all but the new password when an address's owner takes the account", async () => {
    const { id, email } = await signedIn({ emailVerified: false });
    await addKey(id);
    await getDb().insert(account).values({ id, userId: id, accountId: id, providerId: "removed" });
    const owner = createTestBrowser();
    await owner.post("/request-password-reset", { email });
    await owner.post("/reset-password", { token: lastToken(), newPassword: password });
    expect(await waysOf(id)).toMatchObject([{ id: "password" }]);
    expect(await getDb().$count(account, eq(account.userId, id))).toBe(1);
  });
});

describe("a password reset", () => {
  it.each([false, true])(
    "removes the other ways, and says so before and after (second factor: %s)",
    async (needsCode) => {
      const { id, email } = await signedIn();
      await Promise.all([addKey(id), addKey(id)]);
      if (needsCode) app.withSecondFactor.push(id);
      const owner = createTestBrowser();
      await owner.post("/request-password-reset", { email });
      const token = lastToken();
      const { json } = await owner.post("/check-reset-link", { token });
      expect(json).toEqual({ isOpen: true, removes: ["Key"], needsCode });
      await owner.post("/reset-password", { token, newPassword: password });
      expect(await waysOf(id)).toMatchObject([{ id: "password" }]);
      expect(app.mail.at(-1)?.text).toContain("removed: Key.");
      expect(app.events).toContain("sign_in_method_removed key");
    },
  );

  it("refuses a sign-in whose old password was being checked at the time", async () => {
    const { id, email } = await signedIn();
    const hasher = (await getAuth().$context).password;
    vi.spyOn(hasher, "verify").mockImplementationOnce(async () => {
      await resetPassword(app.mail, email, "the owner's password");
      return true;
    });
    const { status } = await createTestBrowser().post("/sign-in/email", { email, password });
    expect([status, await listDevices(id)]).toEqual([401, []]);
  });
});

describe("a user with no password", () => {
  const changes = {
    "/ways/add-password": { newPassword: password },
    "/email-link/change": { email: "moved@example.com" },
    "/delete-user": {},
  };

  it.each(Object.entries(changes))(
    "can use %s, after a recent sign-in only",
    async (path, body) => {
      const { id, email, browser } = await withoutPassword();
      expect((await createTestBrowser().post("/sign-in/email", { email, password })).status).toBe(
        401,
      );
      waitSeconds();
      expect((await browser.post(path, body)).code).toBe("SIGN_IN_AGAIN");
      await browser.post("/sign-in/key", { id });
      expect((await browser.post(path, body)).status).toBe(200);
    },
  );

  it("gets one password from requests side by side, and can sign in with it", async () => {
    const { id, email, browser } = await withoutPassword();
    await Promise.all(
      [1, 2, 3].map(() => browser.post("/ways/add-password", { newPassword: password })),
    );
    expect(await getDb().$count(account, eq(account.userId, id))).toBe(2);
    expect((await createTestBrowser().post("/sign-in/email", { email, password })).status).toBe(
      200,
    );
  });

  it("is asked to sign in, not for a password, at a new address's link", async () => {
    const { browser } = await withoutPassword();
    await browser.post("/email-link/change", { email: "other@example.com" });
    const link = { token: lastToken() };
    expect((await createTestBrowser().post("/email-link/open", link)).json.status).toBe(
      "needs-session",
    );
    expect((await browser.post("/email-link/open", link)).json.status).toBe("done");
  });

  it("keeps their address from a device that they have signed out", async () => {
    const { id, email, browser } = await withoutPassword();
    const thief = createTestBrowser();
    await thief.post("/sign-in/key", { id });
    await thief.post("/email-link/change", { email: `thief-${email}` });
    await browser.post("/revoke-other-sessions");
    const { json } = await thief.post("/email-link/open", { token: lastToken() });
    expect([json.status, await thief.user()]).toEqual(["needs-session", undefined]);
    expect((await browser.user()).email).toBe(email);
  });

  it("is locked out like any other", async () => {
    const { id, browser } = await withoutPassword();
    app.lockedOut.push(id);
    expect((await browser.post("/delete-user")).status).toBe(401);
    expect((await browser.post("/sign-in/key", { id })).code).toBe("LOCKED_OUT");
  });
});
