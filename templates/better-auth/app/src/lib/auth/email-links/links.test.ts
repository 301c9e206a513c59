import { randomUUID } from "node:crypto";
import { type Column, sql } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { getDb } from "@/lib/db";
import { onPostgres, setUpTestDatabase } from "@/lib/db/testing";
import type { Mail } from "@/lib/mail";
import { attemptLimits, linkLifetimes } from "../limits";
import { user, verification } from "../schema";
import { getAuth } from "../server";
import { createTestUser, postToAuth, setUpTestAuth, testPassword } from "../testing";
import { hashToken } from "../tokens";

const fake = vi.hoisted(() => ({
  mailer: { isOutbox: false, isReady: vi.fn(), send: vi.fn<(mail: Mail) => Promise<void>>() },
  resetCleanup: vi.fn(),
  observer: vi.fn(),
  reporter: vi.fn(),
  lockout: vi.fn(),
}));
vi.mock("@/generated/mailers", () => ({ mailers: [fake.mailer] }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("@/generated/reset-cleanups", () => ({ resetCleanups: [fake.resetCleanup] }));
vi.mock("@/generated/address-observers", () => ({ addressObservers: [fake.observer] }));
vi.mock("@/generated/server-error-reporters", () => ({ serverErrorReporters: [fake.reporter] }));
vi.mock("@/generated/lockouts", () => ({ lockouts: [fake.lockout] }));

setUpTestDatabase();
setUpTestAuth();

beforeEach(async () => {
  vi.resetAllMocks();
  fake.mailer.isOutbox = false;
  fake.mailer.isReady.mockReturnValue(true);
  // The real hash is slow on purpose, and these tests check hundreds of passwords.
  const { password } = await getAuth().$context;
  vi.spyOn(password, "hash").mockImplementation(async (text) => hashToken(text));
  vi.spyOn(password, "verify").mockImplementation(async (it) => it.hash === hashToken(it.password));
  // Better Auth logs each refusal, and these tests cause many.
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.spyOn(console, "warn").mockImplementation(() => {});
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

const ownPassword = "the owner's own password";
const newAddress = () => `${randomUUID()}@example.com`;
const mailTo = (to: string) => fake.mailer.send.mock.calls.findLast(([m]) => m.to === to)?.[0];
const tokenFor = (to: string) => mailTo(to)?.text.match(/#token=(\w+)/)?.[1];
const cookieNames = (cookie: string) => cookie.replace(/=[^;]*/g, "");

const signUp = (email: string, password = testPassword, query = "") =>
  postToAuth(`/sign-up/email${query}`, { name: password, email, password });
const signIn = (email: string, password = testPassword) =>
  postToAuth("/sign-in/email", { email, password });
/** Opens the newest link to an address, in the browser that has `cookie`. */
const open = (to: string, cookie = "", typed = {}) =>
  postToAuth("/email-link/open", { token: tokenFor(to), ...typed }, { cookie });
const change = (cookie: string, email: string, password = testPassword) =>
  postToAuth("/email-link/change", { email, password }, { cookie });

async function userWith(cookie: string) {
  return (await getAuth().api.getSession({ headers: new Headers({ cookie }) }))?.user ?? null;
}

/** The embedded database's own timers overflow if the clock jumps by a month. */
async function ageRows(seconds: number) {
  const earlier = (column: Column) => sql`${column} - make_interval(secs => ${seconds})`;
  await getDb()
    .update(user)
    .set({ createdAt: earlier(user.createdAt) });
  await getDb()
    .update(verification)
    .set({ expiresAt: earlier(verification.expiresAt) });
}

describe("signing up", () => {
  it("lets nobody in until the link is opened, which works once and leads to `next`", async () => {
    const email = newAddress();
    const { cookie } = await signUp(email, testPassword, "?next=%2Fbilling%3Fplan%3Dpro");
    expect(await userWith(cookie)).toBeNull();
    const stored = JSON.stringify(await getDb().select().from(verification));
    expect(stored).not.toContain(tokenFor(email));

    const opened = await open(email, cookie);
    expect(opened.json).toMatchObject({ status: "done", next: "/billing?plan=pro" });
    expect(await userWith(opened.cookie)).toMatchObject({
      email,
      emailVerified: true,
      name: testPassword,
    });
    expect((await open(email, cookie)).code).toBe("INVALID_TOKEN");
    expect((await signIn(email)).status).toBe(200);
  });

  it("changes nothing for a mail scanner, and asks another browser for the password", async () => {
    const email = newAddress();
    await signUp(email, testPassword, "?next=//other.invalid");
    expect(await open(email)).toMatchObject({ json: { status: "needs-password" }, cookie: "" });
    expect((await open(email, "", { password: "wrong password" })).code).toBe("INVALID_PASSWORD");
    const opened = await open(email, "", { password: testPassword });
    expect(opened.json).toMatchObject({ status: "done", next: "/dashboard" });
    expect(await userWith(opened.cookie)).toMatchObject({ email });
  });

  it("answers a taken address as a new one, and so do a resend and a sign-in", async () => {
    const taken = await createTestUser();
    const answers = [];
    for (const email of [newAddress(), taken.email]) {
      const first = await signUp(email, ownPassword);
      const resent = await postToAuth("/email-link/resend", {}, { cookie: first.cookie });
      const all = [first, resent, await signIn(email, ownPassword), await signIn(email, "a guess")];
      expect(all.map(({ status }) => status)).toEqual([200, 200, 403, 401]);
      const seen = all.map((answer) => ({ ...answer, cookie: cookieNames(answer.cookie) }));
      answers.push(JSON.stringify(seen).replaceAll(email, ""));
    }
    expect(answers[1]).toBe(answers[0]);

    expect(mailTo(taken.email)?.subject).toContain("already have an account");
    const opened = await open(taken.email, "", { newPassword: ownPassword });
    expect(opened).toMatchObject({ json: { status: "taken" }, cookie: "" });
    expect((await signIn(taken.email)).status).toBe(200);
  });

  it("sends a new link at sign-in once the first has expired", async () => {
    const email = newAddress();
    const { cookie } = await signUp(email, testPassword, "?next=/invite");
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + linkLifetimes.opens * 1000 });
    expect((await open(email, cookie)).code).toBe("INVALID_TOKEN");
    const refusal = await signIn(email);
    expect(refusal.code).toBe("EMAIL_NOT_VERIFIED");
    expect((await open(email, refusal.cookie)).json).toMatchObject({ next: "/invite" });
  });

  it("deletes a sign-up that no link can finish, and no other account", async () => {
    const [abandoned, retried, resetting] = [newAddress(), newAddress(), newAddress()];
    const older = await createTestUser({ emailVerified: false });
    await postToAuth("/sign-out", {}, { cookie: older.cookie });
    for (const email of [abandoned, retried, resetting]) await signUp(email);
    await ageRows(linkLifetimes.remembered - 600);
    await signIn(retried);
    await postToAuth("/request-password-reset", { email: resetting });
    await ageRows(1200);
    await signUp(newAddress());

    const left = (await getDb().select().from(user)).map(({ email }) => email);
    expect(left).not.toContain(abandoned);
    expect(left).toEqual(expect.arrayContaining([retried, resetting, older.email]));
  });

  it("reports a message that was not sent, says so, and does not count it", async () => {
    const [email, taken] = [newAddress(), await createTestUser()];
    const { cookie } = await signUp(email);
    const resend = () => postToAuth("/email-link/resend", {}, { cookie });
    fake.mailer.send.mockRejectedValue(new Error("vendor is down"));
    for (let n = 0; n < attemptLimits.emails.max; n++) await resend();
    expect(fake.reporter).toHaveBeenCalledTimes(attemptLimits.emails.max);
    for (const address of [newAddress(), taken.email]) {
      expect(await signUp(address)).toMatchObject({ status: 503, code: "MAIL_FAILED", cookie: "" });
    }

    fake.mailer.send.mockResolvedValue();
    for (let n = 1; n < attemptLimits.emails.max; n++) expect((await resend()).status).toBe(200);
    expect((await resend()).code).toBe("TOO_MANY_LINKS");
  });

  it("offers the link on the page only with the outbox, and never when deployed", async () => {
    const offered = async (cookie: string) =>
      (await getAuth().api.getAwaitedEmailLink({ headers: new Headers({ cookie }) }))?.outboxUrl;
    expect(await offered((await signUp(newAddress())).cookie)).toBeUndefined();

    fake.mailer.isOutbox = true;
    const email = newAddress();
    const { cookie } = await signUp(email);
    expect(await offered(cookie)).toBe(
      `http://app.localhost/verify-email#token=${tokenFor(email)}`,
    );
    expect(await offered("")).toBeUndefined();
    vi.stubEnv("APP_URL", "https://app.example.com");
    expect(await offered(cookie)).toBeUndefined();
  });
});

describe("when somebody else has registered the address", () => {
  /** Each way for the real owner to turn up, and end with `ownPassword`. */
  const ways: Record<string, (email: string, name?: string) => Promise<unknown>> = {
    async "signing up again"(email) {
      const { cookie } = await signUp(email, ownPassword);
      // The newest link is the other person's, and the owner opens that one.
      await signUp(email);
      await open(email, cookie);
    },
    async "a reset"(email, name) {
      await postToAuth("/request-password-reset", { email });
      await postToAuth("/reset-password", {
        token: tokenFor(email),
        newPassword: ownPassword,
        name,
      });
    },
    async "opening their link"(email, name) {
      await signIn(email);
      expect((await open(email)).json.status).toBe("needs-password");
      await open(email, "", { newPassword: ownPassword, name });
    },
  };

  it.each(Object.entries(ways))("%s ends an unfinished sign-up", async (_, turnUp) => {
    const email = newAddress();
    const { cookie } = await signUp(email);
    const token = tokenFor(email);
    await turnUp(email);
    expect((await signIn(email)).status).toBe(401);
    expect((await open(email, cookie, { token })).code).toBe("INVALID_TOKEN");
    expect((await signIn(email, ownPassword)).status).toBe(200);
  });

  const ownAccount = async (email: string) => userWith((await signIn(email, ownPassword)).cookie);

  it.each(Object.entries(ways))("%s keeps none of that sign-up's profile", async (_, turnUp) => {
    const email = newAddress();
    const profile = { name: "Stranger", image: "https://stranger.invalid/face.png" };
    await postToAuth("/sign-up/email", { ...profile, email, password: testPassword });
    await turnUp(email);
    const account = await ownAccount(email);
    expect(account).toMatchObject({ email, image: null });
    expect(account?.name).not.toBe(profile.name);
  });

  it.each(Object.entries(ways))(
    "%s renames a used account, and tells vendors",
    async (_, turnUp) => {
      const { id, email } = await createTestUser({ name: "Stranger", emailVerified: false });
      // `signUp` gives the password as the name too.
      await turnUp(email, ownPassword);
      expect(await ownAccount(email)).toMatchObject({ id, name: ownPassword });
      expect(fake.observer.mock.calls).toEqual([[id]]);
    },
  );

  it("shows the owner whose account it was, and takes only a real name, with an open link", async () => {
    const { email, cookie } = await createTestUser({ name: "Stranger", emailVerified: false });
    const unconfirmed = { name: "Stranger", wasUsed: true };
    await signIn(email);
    expect((await open(email)).json).toMatchObject({ unconfirmed });
    const blank = { newPassword: ownPassword, name: " " };
    expect((await open(email, "", blank)).code).toBe("INVALID_NAME");

    await postToAuth("/request-password-reset", { email });
    const token = tokenFor(email);
    expect((await postToAuth("/check-reset-link", { token })).json).toMatchObject({ unconfirmed });
    expect((await postToAuth("/reset-password", { ...blank, token })).code).toBe("INVALID_NAME");
    await postToAuth("/reset-password", { ...blank, name: "Guesser", token: "guess" });
    expect(await userWith(cookie)).toMatchObject({ name: "Stranger" });
  });

  it.each(Object.entries(ways))("%s ends their password, session and keys", async (_, turnUp) => {
    const { id, email, cookie } = await createTestUser({ emailVerified: false });
    const elsewhere = newAddress();
    const moving = await change(cookie, elsewhere);
    await turnUp(email);
    expect(await userWith(cookie)).toBeNull();
    expect((await signIn(email)).status).toBe(401);
    expect((await open(elsewhere, moving.cookie)).code).toBe("INVALID_TOKEN");
    expect(fake.resetCleanup.mock.calls).toEqual([[id]]);
    expect((await signIn(email, ownPassword)).status).toBe(200);
  });

  const requests = {
    "/change-password": {
      currentPassword: testPassword,
      newPassword: testPassword,
      revokeOtherSessions: true,
    },
    "/email-link/change": { email: "elsewhere@example.com", password: testPassword },
  };

  describe.each(Object.entries(requests))("their request to %s", (path, body) => {
    it.each(Object.entries(ways))("gains nothing if %s overtakes it", async (_, turnUp) => {
      const { email, cookie } = await createTestUser({ emailVerified: false });
      const { password } = await getAuth().$context;
      vi.mocked(password.verify).mockImplementationOnce(async () => {
        await turnUp(email);
        return true;
      });
      const late = await postToAuth(path, body, { cookie });
      await open("elsewhere@example.com", late.cookie);
      expect(await userWith(late.cookie)).toBeNull();
      expect((await signIn(email, ownPassword)).status).toBe(200);
    });
  });
});

describe("an account from before addresses were verified", () => {
  it("keeps its sessions and keys, and gets a link at its next sign-in", async () => {
    const { email, cookie } = await createTestUser({ emailVerified: false });
    expect(await userWith(cookie)).toMatchObject({ emailVerified: false });
    expect((await signIn(email, "wrong password")).status).toBe(401);
    expect(mailTo(email)).toBeUndefined();

    const refusal = await signIn(email);
    expect(refusal).toMatchObject({ status: 403, code: "EMAIL_NOT_VERIFIED" });
    expect(await userWith(refusal.cookie)).toBeNull();
    expect(await userWith((await open(email, refusal.cookie)).cookie)).toMatchObject({ email });
    expect(await userWith(cookie)).toMatchObject({ emailVerified: true });
    expect(fake.resetCleanup).not.toHaveBeenCalled();
  });

  it("keeps its password when its user opens the link from a stranger's sign-up", async () => {
    const { email, cookie } = await createTestUser({ emailVerified: false });
    await signUp(email, "a stranger's password");
    expect((await open(email, cookie)).json.status).toBe("done");
    expect((await signIn(email, "a stranger's password")).status).toBe(401);
    expect((await signIn(email)).status).toBe(200);
  });

  it("can ask for a link from its session", async () => {
    const { email, cookie } = await createTestUser({ emailVerified: false });
    expect((await postToAuth("/email-link/confirm", {})).status).toBe(401);
    await postToAuth("/email-link/confirm", { next: "/invite" }, { cookie });
    expect((await open(email, cookie)).json).toMatchObject({ status: "done", next: "/invite" });
  });

  it("gets in with another address, if it cannot read its own", async () => {
    const { id, email } = await createTestUser({ emailVerified: false });
    const readable = newAddress();
    const { cookie } = await change((await signIn(email)).cookie, readable);
    expect(await userWith((await open(readable, cookie)).cookie)).toMatchObject({ id });
    expect(mailTo(email)?.text).not.toContain(readable);
  });

  it("gets no link and no session while it is locked out", async () => {
    const { email } = await createTestUser({ emailVerified: false });
    const { cookie } = await signIn(email);
    fake.lockout.mockResolvedValue(true);
    expect(await signIn(email)).toMatchObject({ status: 403, code: "LOCKED_OUT" });
    const opened = await open(email, cookie);
    expect(opened.code).toBe("LOCKED_OUT");
    expect(await userWith(opened.cookie)).toBeNull();
  });
});

describe("changing the address", () => {
  it("needs the password and the new inbox, tells the old one and ends its links", async () => {
    const { id, email, cookie } = await createTestUser();
    const wanted = newAddress();
    await postToAuth("/request-password-reset", { email });
    const token = tokenFor(email);
    expect((await change("", wanted)).status).toBe(401);
    expect((await change(cookie, wanted, "wrong password")).code).toBe("INVALID_PASSWORD");
    expect((await change(cookie, email.toUpperCase())).code).toBe("SAME_ADDRESS");
    await change(cookie, wanted.toUpperCase());
    // The inbox alone neither finishes the change nor gives the account away.
    const stranger = await open(wanted, "", { newPassword: ownPassword });
    expect(stranger.json.status).toBe("needs-password");
    expect(await userWith(cookie)).toMatchObject({ email });

    await open(wanted, cookie);
    expect(await userWith(cookie)).toMatchObject({ email: wanted, emailVerified: true });
    expect(mailTo(email)?.text).toContain(wanted);
    expect(fake.observer.mock.calls).toEqual([[id]]);
    const reset = await postToAuth("/reset-password", { token, newPassword: ownPassword });
    expect(reset.code).toBe("INVALID_TOKEN");
  });

  it("does not reveal a taken address, and is not blocked by an unfinished sign-up", async () => {
    const [{ cookie }, taken] = [await createTestUser(), await createTestUser()];
    const registered = newAddress();
    await signUp(registered);
    const [first, second] = [await change(cookie, taken.email), await change(cookie, registered)];
    expect([first.status, first.json]).toEqual([second.status, second.json]);
    expect(cookieNames(first.cookie)).toBe(cookieNames(second.cookie));
    expect((await open(taken.email, cookie)).json.status).toBe("taken");
    await open(registered, cookie);
    expect(await userWith(cookie)).toMatchObject({ email: registered });
  });

  it("is immediate, and leaves the address unverified, with no mailer", async () => {
    fake.mailer.isReady.mockReturnValue(false);
    const [{ cookie }, taken] = [await createTestUser(), await createTestUser()];
    const email = newAddress();
    expect((await change(cookie, taken.email)).code).toBe("ADDRESS_TAKEN");
    await change(cookie, email);
    expect(await userWith(cookie)).toMatchObject({ email, emailVerified: false });
  });
});

describe.runIf(onPostgres)("side by side", () => {
  it("two sign-ups for a new address get one answer, and only one link then opens", async () => {
    const email = newAddress();
    const both = await Promise.all([signUp(email), signUp(email, ownPassword)]);
    expect(both.map(({ status }) => status)).toEqual([200, 200]);
    const opened = await Promise.all(both.map(({ cookie }) => open(email, cookie)));
    // The slower one is refused or asked for a password, by how far it had got. It gets no session.
    const users = await Promise.all(opened.map(({ cookie }) => userWith(cookie)));
    expect(users.filter(Boolean)).toHaveLength(1);
    const signIns = [await signIn(email), await signIn(email, ownPassword)];
    expect(signIns.map(({ status }) => status)).toEqual(users.map((found) => (found ? 200 : 401)));
  });

  it("a mailer that hangs holds no database connection", async () => {
    const { id, cookie } = await createTestUser();
    const waiting: (() => void)[] = [];
    fake.mailer.send.mockImplementation(() => new Promise((resolve) => waiting.push(resolve)));
    const signUps = Array.from({ length: 12 }, () => signUp(newAddress()));
    await expect.poll(() => waiting.length, { timeout: 25_000 }).toBe(12);
    expect(await userWith(cookie)).toMatchObject({ id });
    for (const release of waiting) release();
    await Promise.all(signUps);
  });
});
