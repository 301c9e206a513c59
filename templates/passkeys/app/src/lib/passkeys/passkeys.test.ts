import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { expect, it, vi } from "vitest";
import {
  createTestBrowser,
  resetPassword,
  setUpTestMethods,
  type TestBrowser,
  waitSeconds,
  waysOf,
} from "@/lib/auth/methods/testing";
import { getAuth } from "@/lib/auth/server";
import { createTestUser, testPassword as password } from "@/lib/auth/testing";
import { appUrl } from "@/lib/env";
import { passkeySignIn } from "./method";

const app = setUpTestMethods(passkeySignIn);

const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest();
const hex = (text: string) => Buffer.from(text, "hex");
const encode = (data: Buffer) => data.toString("base64url");
const flags = { present: 0x01, verified: 0x04, hasKey: 0x40 };

/** A device with one passkey, which answers as WebAuthn says. The hexadecimal parts are CBOR. */
function createDevice() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const point = publicKey.export({ type: "spki", format: "der" }).subarray(-64);
  const key = [
    hex("a5010203262001215820"),
    point.subarray(0, 32),
    hex("225820"),
    point.subarray(32),
  ];
  const id = randomBytes(16);
  const head = (bits: number) => [
    sha256(new URL(appUrl()).hostname),
    Buffer.from([bits, 0, 0, 0, 0]),
  ];
  const clientData = (type: string, challenge: string) =>
    Buffer.from(JSON.stringify({ type, challenge, origin: appUrl() }));
  const credential = (response: object) => ({
    id: encode(id),
    rawId: encode(id),
    type: "public-key",
    response,
  });

  return {
    create(challenge: string) {
      const data = Buffer.concat([
        ...head(flags.present | flags.hasKey),
        Buffer.alloc(16),
        hex("0010"),
        id,
        ...key,
      ]);
      const noAttestation = hex("a363666d74646e6f6e656761747453746d74a068617574684461746158");
      return credential({
        clientDataJSON: encode(clientData("webauthn.create", challenge)),
        attestationObject: encode(Buffer.concat([noAttestation, Buffer.from([data.length]), data])),
      });
    },
    get(challenge: string, isVerified: boolean) {
      const data = Buffer.concat(head(flags.present | (isVerified ? flags.verified : 0)));
      const client = clientData("webauthn.get", challenge);
      return credential({
        clientDataJSON: encode(client),
        authenticatorData: encode(data),
        signature: encode(sign("sha256", Buffer.concat([data, sha256(client)]), privateKey)),
      });
    },
  };
}

async function register(browser: TestBrowser, device = createDevice()) {
  const options = await browser.get("/passkey/generate-register-options");
  if (options.code) return options;
  return browser.post("/passkey/verify-registration", {
    response: device.create(options.json.challenge),
  });
}

async function withPasskey() {
  const user = await createTestUser();
  const [browser, device] = [createTestBrowser(user.cookie), createDevice()];
  await browser.post("/ways/add-passkey", { password });
  await register(browser, device);
  async function signIn(isVerified = true) {
    const browser = createTestBrowser();
    const { json } = await browser.get("/passkey/generate-authenticate-options");
    const body = { response: device.get(json.challenge, isVerified) };
    const again = createTestBrowser(browser.cookie());
    const send = (it: TestBrowser) => it.post("/passkey/verify-authentication", body);
    return { ...(await send(browser)), browser, replay: () => send(again) };
  }
  return { ...user, browser, device, signIn };
}

it("signs in, once for each challenge, with events and an email", async () => {
  const { id, signIn } = await withPasskey();
  const { browser, replay } = await signIn();
  expect((await browser.user()).id).toBe(id);
  expect((await replay()).code).toBe("CHALLENGE_NOT_FOUND");
  expect(app.events.slice(-2)).toEqual(["sign_in_method_added passkey", "user_signed_in passkey"]);
  expect(app.mail.at(-1)?.text).toContain("added: Passkey");
});

it("counts as the second factor only if the device verified its user", async () => {
  const { id, signIn } = await withPasskey();
  expect((await signIn(false)).status).toBe(200);
  app.withSecondFactor.push(id);
  expect((await signIn(false)).code).toBe("SECOND_FACTOR_REQUIRED");
  expect((await signIn(true)).status).toBe(200);
  app.lockedOut.push(id);
  expect((await signIn(true)).code).toBe("LOCKED_OUT");
});

it("is added only just after the password, in that browser", async () => {
  const { cookie } = await createTestUser();
  const [owner, thief] = [createTestBrowser(cookie), createTestBrowser(cookie)];
  expect((await thief.post("/ways/add-passkey")).code).toBe("INVALID_PASSWORD");
  await owner.post("/ways/add-passkey", { password });
  expect((await register(thief)).status).toBe(401);
  waitSeconds();
  expect((await register(owner)).status).toBe(401);
});

it("cannot be registered to a second account", async () => {
  const [{ id, device, signIn }, other] = [await withPasskey(), await withPasskey()];
  await other.browser.post("/ways/add-passkey", { password });
  expect((await register(other.browser, device)).status).not.toBe(200);
  expect((await (await signIn()).browser.user()).id).toBe(id);
});

it("stops working once removed, and is never removed as the last way in", async () => {
  const [first, second] = [await withPasskey(), await withPasskey()];
  await first.browser.post("/ways/remove", { id: (await waysOf(first.id))[1]?.id, password });
  expect((await first.signIn()).code).toBe("PASSKEY_NOT_FOUND");

  await second.browser.post("/ways/remove", { id: "password", password });
  const id = (await waysOf(second.id))[0]?.id;
  expect((await second.browser.post("/ways/remove", { id })).code).toBe("LAST_WAY");
  expect((await second.browser.post("/passkey/delete-passkey", { id })).status).toBe(404);
  expect((await second.browser.post("/delete-user")).status).toBe(200);
});

it("stops working at a password reset, also in a sign-in that is under way", async () => {
  const { email, signIn } = await withPasskey();
  const { internalAdapter } = await getAuth().$context;
  const { createSession } = internalAdapter;
  vi.spyOn(internalAdapter, "createSession").mockImplementationOnce(async (...args) => {
    await resetPassword(app.mail, email, password);
    return createSession(...args);
  });
  const { status, browser } = await signIn();
  expect([status, await browser.user()]).toEqual([401, undefined]);
  expect((await signIn()).code).toBe("PASSKEY_NOT_FOUND");
});

it("is no way in after the app has moved to another domain", async () => {
  const { id } = await withPasskey();
  vi.stubEnv("APP_URL", "http://moved.localhost");
  expect((await waysOf(id))[1]?.problem).toContain("another address");
});
