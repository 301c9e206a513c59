import { createHmac } from "node:crypto";
import { eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import {
  createTestBrowser,
  setUpTestMethods,
  type TestBrowser,
  tokenIn,
  waitSeconds,
} from "@/lib/auth/methods/testing";
import { account } from "@/lib/auth/schema";
import { createTestUser, testPassword as password } from "@/lib/auth/testing";
import { getDb } from "@/lib/db";
import { guessLimits } from "./attempts";
import { twoFactorSignIn } from "./method";
import { twoFactor } from "./schema";
import { findTwoFactor, resetTwoFactor } from "./store";

const app = setUpTestMethods(twoFactorSignIn);

/** What an authenticator app shows now for the QR code's address, by RFC 6238. */
function codeFor(uri: string): string {
  const bits = [...(new URL(uri).searchParams.get("secret") ?? "")]
    .map((letter) =>
      "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
    )
    .join("");
  const key = Buffer.from(bits.match(/.{8}/g)?.map((byte) => Number.parseInt(byte, 2)) ?? []);
  const step = Buffer.alloc(8);
  step.writeUInt32BE(Math.floor(Date.now() / 30_000), 4);
  const hash = createHmac("sha1", key).update(step).digest();
  const number = hash.readUInt32BE(hash.readUInt8(19) & 15) & 0x7fffffff;
  return String(number % 1e6).padStart(6, "0");
}

const enter = (browser: TestBrowser, code: string) =>
  browser.post("/two-factor/verify-totp", { code });
const enterBackup = (browser: TestBrowser, code = "") =>
  browser.post("/two-factor/verify-backup-code", { code });

async function firstStep(email: string) {
  const browser = createTestBrowser();
  await browser.post("/sign-in/email", { email, password });
  return browser;
}

async function turnedOn() {
  const user = await createTestUser();
  const browser = createTestBrowser(user.cookie);
  const { json } = await browser.post("/two-factor/enable", { password });
  await enter(browser, codeFor(json.totpURI));
  waitSeconds(30);
  const backupCodes: string[] = json.backupCodes;
  return { ...user, browser, backupCodes, code: () => codeFor(json.totpURI) };
}

describe("turning it on and off", () => {
  it("takes the password and a first code, and signs out other devices", async () => {
    const { id, email, cookie } = await createTestUser();
    const browser = createTestBrowser(cookie);
    expect((await browser.post("/two-factor/enable")).code).toBe("INVALID_PASSWORD");
    const { json } = await browser.post("/two-factor/enable", { password });
    const phone = await firstStep(email);
    expect((await enter(browser, "wrong")).code).toBe("INVALID_CODE");
    expect((await phone.user()).id).toBe(id);

    await enter(browser, codeFor(json.totpURI));
    expect([(await browser.user()).id, await phone.user()]).toEqual([id, undefined]);
    expect(await (await firstStep(email)).user()).toBeUndefined();
    expect(app.events).toContain("two_factor_turned_on");
    expect(app.mail.at(-1)?.text).toContain("turned on");
    expect(JSON.stringify(await getDb().select().from(twoFactor))).not.toContain(
      json.backupCodes[0],
    );
  });

  it("ends a change of address that was asked for without a code", async () => {
    const { email, cookie } = await createTestUser();
    const thief = await firstStep(email);
    await thief.post("/email-link/change", { email: `thief-${email}`, password });
    const token = tokenIn(app.mail.at(-1)?.text);
    const browser = createTestBrowser(cookie);
    const { json } = await browser.post("/two-factor/enable", { password });
    await enter(browser, codeFor(json.totpURI));
    expect((await thief.post("/email-link/open", { token, password })).code).toBe("INVALID_TOKEN");
    expect((await browser.user()).email).toBe(email);
  });

  it("works for a user with no password", async () => {
    const { id, cookie } = await createTestUser();
    await getDb().delete(account).where(eq(account.userId, id));
    const browser = createTestBrowser(cookie);
    const { json } = await browser.post("/two-factor/enable", { password: "" });
    await enter(browser, codeFor(json.totpURI));
    expect(await findTwoFactor(id)).toEqual({ backupCodesLeft: 10 });
    await browser.post("/two-factor/disable", { password: "" });
    expect(await findTwoFactor(id)).toBeUndefined();
  });

  it("gives an old session nothing, even with the password", async () => {
    const { email, browser, backupCodes, code } = await turnedOn();
    waitSeconds();
    for (const path of ["enable", "disable", "generate-backup-codes"]) {
      expect((await browser.post(`/two-factor/${path}`, { password })).code).toBe("SIGN_IN_AGAIN");
    }
    expect((await browser.post("/two-factor/get-totp-uri", { password })).status).toBe(404);
    expect((await enterBackup(browser, backupCodes[0])).status).toBe(400);

    const fresh = await firstStep(email);
    await enter(fresh, code());
    expect((await fresh.post("/two-factor/disable", { password })).status).toBe(200);
    expect(await (await firstStep(email)).user()).toBeDefined();
  });

  it("can be done by a script, for a user who has lost everything", async () => {
    const { email, browser } = await turnedOn();
    await resetTwoFactor(email);
    expect(await browser.user()).toBeUndefined();
    expect(await (await firstStep(email)).user()).toBeDefined();
    await expect(resetTwoFactor(email)).rejects.toThrow("does not use");
  });
});

describe("signing in", () => {
  it("counts only with the code, and trusts no device afterwards", async () => {
    const { id, email, code } = await turnedOn();
    app.events = [];
    const browser = await firstStep(email);
    expect([await browser.user(), app.events]).toEqual([undefined, []]);
    await browser.post("/two-factor/verify-totp", {
      code: code().replace(/.../, "$& "),
      trustDevice: true,
    });
    expect([(await browser.user()).id, app.events]).toEqual([id, ["user_signed_in email"]]);
    expect((await browser.post("/sign-in/email", { email, password })).code).toBe(
      "SECOND_FACTOR_REQUIRED",
    );
  });

  it("takes each code once, also from requests side by side", async () => {
    const { id, email, backupCodes, code } = await turnedOn();
    const [appCode, backup] = [code(), backupCodes[0]?.toUpperCase()];
    for (const send of [
      (it: TestBrowser) => enter(it, appCode),
      (it: TestBrowser) => enterBackup(it, backup),
    ]) {
      const browsers = [await firstStep(email), await firstStep(email), await firstStep(email)];
      const answers = await Promise.all(browsers.map(send));
      expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
      expect((await send(await firstStep(email))).status).toBe(401);
    }
    expect(await findTwoFactor(id)).toEqual({ backupCodesLeft: 9 });
  });

  it("limits guesses for the account, across sign-ins, and still takes a backup code", async () => {
    const { email, backupCodes, code } = await turnedOn();
    const [short, daily] = guessLimits.app;
    let guesses = 0;
    for (let round = 0; round < daily.max / short.max + 1; round++) {
      const browsers = [await firstStep(email), await firstStep(email)];
      const answers = await Promise.all(
        browsers.flatMap((it, n) =>
          Array.from({ length: short.max }, (_, m) => enter(it, `x${round}${n}${m}`)),
        ),
      );
      guesses += answers.filter(({ code }) => code !== "TOO_MANY_CODES").length;
      waitSeconds(short.window);
    }
    expect(guesses).toBe(daily.max);
    const browser = await firstStep(email);
    expect((await enter(browser, code())).code).toBe("TOO_MANY_CODES");
    expect((await enterBackup(browser, backupCodes[0])).status).toBe(200);
  });

  it("takes no old backup code, and no other user's code", async () => {
    const [{ email, browser, backupCodes }, other] = [await turnedOn(), await turnedOn()];
    const { json } = await browser.post("/two-factor/generate-backup-codes", { password });
    await other.browser.post("/sign-in/email", { email, password });
    expect((await enter(other.browser, other.code())).code).toBe("INVALID_CODE");
    expect((await enterBackup(other.browser, backupCodes[0])).code).toBe("INVALID_BACKUP_CODE");
    expect((await enterBackup(other.browser, json.backupCodes[0])).status).toBe(200);
  });

  it("does not finish a first step that was made before a password reset", async () => {
    const { email, code } = await turnedOn();
    const [thief, owner] = [await firstStep(email), createTestBrowser()];
    await owner.post("/request-password-reset", { email });
    await owner.post("/reset-password", {
      token: tokenIn(app.mail.at(-1)?.text),
      newPassword: password,
    });
    expect((await enter(thief, code())).code).toBe("INVALID_TWO_FACTOR_COOKIE");
  });

  it("gives a locked-out user their pass only after the code", async () => {
    const { id, email, code } = await turnedOn();
    app.lockedOut.push(id);
    const browser = await firstStep(email);
    expect(browser.cookie()).not.toContain("lockout_pass");
    expect((await enter(browser, code())).code).toBe("LOCKED_OUT");
    expect(browser.cookie()).toContain("lockout_pass");
  });
});
