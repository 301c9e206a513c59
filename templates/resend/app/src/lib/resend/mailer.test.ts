import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { resendMailer } from "./mailer";

const link = "https://app.example/reset?token=abc";
const mail = { to: "ada@mail.example", subject: "Hello", text: `Open ${link}`, html: "<p>Hi</p>" };

let root: string;

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), "outbox-"));
  vi.spyOn(process, "cwd").mockReturnValue(root);
});

afterEach(async () => {
  vi.restoreAllMocks();
  await rm(root, { recursive: true });
});

/** Points the SDK at a Resend on the loopback interface until the test ends. */
async function mockResend(status = 200, reply: object = { id: "email_1" }) {
  const requests: unknown[] = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, authorization: headers.authorization, body: await json(request) });
    response.writeHead(status, { connection: "close" }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  vi.stubEnv("RESEND_BASE_URL", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv("RESEND_API_KEY", "re_test");
  vi.stubEnv("EMAIL_FROM", "App <hello@app.example>");
  vi.stubEnv("EMAIL_OUTBOX", "");
  return { requests, server };
}

test("sends through Resend, with the subject on one line", async () => {
  const { requests } = await mockResend();
  expect(resendMailer.isReady()).toBe(true);
  await resendMailer.send({ ...mail, subject: "Hello\r\nagain" });

  const body = { ...mail, subject: "Hello again", from: "App <hello@app.example>" };
  expect(requests).toEqual([{ url: "/emails", authorization: "Bearer re_test", body }]);
  expect(await readdir(root)).toEqual([]);
});

test("Resend's refusal is thrown with its reason", async () => {
  await mockResend(403, { name: "validation_error", message: "The domain is not verified." });
  await expect(resendMailer.send(mail)).rejects.toThrow(/validation_error.*not verified/);
});

test("a dropped connection is thrown", async () => {
  const { server } = await mockResend();
  server.on("connection", (socket) => socket.destroy());
  await expect(resendMailer.send(mail)).rejects.toThrow("Resend did not take the email");
});

test.each(["RESEND_API_KEY", "EMAIL_FROM"])("without %s nothing is sent or saved", async (key) => {
  const { requests } = await mockResend();
  vi.stubEnv(key, "");
  expect(resendMailer.isReady()).toBe(false);
  await expect(resendMailer.send(mail)).rejects.toThrow(key);
  expect(requests).toEqual([]);
  expect(await readdir(root)).toEqual([]);
});

test("the outbox takes the message even when there is a key, and logs its link", async () => {
  const { requests } = await mockResend();
  vi.stubEnv("EMAIL_OUTBOX", "true");
  const logged = vi.spyOn(console, "info").mockImplementation(() => {});
  await resendMailer.send(mail);

  const outbox = join(root, ".data", "outbox");
  const [html = "", text = ""] = (await readdir(outbox)).sort();
  expect(await readFile(join(outbox, html), "utf8")).toContain(mail.html);
  expect(await readFile(join(outbox, text), "utf8")).toBe(
    `To: ada@mail.example\nSubject: Hello\n\nOpen ${link}\n`,
  );
  expect(logged.mock.calls[0]?.[0]).toContain(`.data/outbox/${text}`);
  expect(logged.mock.calls[0]?.[0]).toContain(`Link: ${link}`);
  expect(requests).toEqual([]);
});
