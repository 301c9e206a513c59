import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { html } from "@/lib/html";
import { canSendMail, sendMail, usesOutbox } from "@/lib/mail";
import { checkSender, resendMailer } from "./mailer";

const link = "https://app.example/reset?token=abc";
const mail = {
  to: "ada@mail.example",
  subject: "Hello",
  text: `Open ${link}.`,
  html: html`<p>Hi</p>`.toString(),
};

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
async function mockResend(status: number | "hang" = 200, reply: object = { id: "email_1" }) {
  const requests: unknown[] = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, authorization: headers.authorization, body: await json(request) });
    if (status === "hang") return;
    response.writeHead(status, { connection: "close" }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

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

test.each([
  [403, "validation_error", "The domain is not verified."],
  [429, "rate_limit_exceeded", "Too many requests."],
  [500, "application_error", "An unexpected error occurred."],
])("a %i is thrown with Resend's reason", async (status, name, message) => {
  await mockResend(status, { name, message });
  // Outside production the SDK logs each failure.
  vi.spyOn(console, "error").mockImplementation(() => {});
  await expect(resendMailer.send(mail)).rejects.toThrow(`(${name}): ${message}`);
});

test("a request that hangs is given up at the time limit", async () => {
  const { server } = await mockResend("hang");
  vi.spyOn(console, "error").mockImplementation(() => {});
  const timeLimit = new AbortController();
  vi.spyOn(AbortSignal, "timeout").mockReturnValue(timeLimit.signal);
  server.on("request", (request) => request.on("end", () => timeLimit.abort()));
  await expect(resendMailer.send(mail)).rejects.toThrow("No answer within 10 seconds");
});

test("a dropped connection is thrown", async () => {
  const { server } = await mockResend();
  vi.spyOn(console, "error").mockImplementation(() => {});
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

test("a sender with no address is found before any email is sent", async () => {
  await mockResend();
  expect(checkSender).not.toThrow();
  vi.stubEnv("EMAIL_FROM", "Example");
  expect(checkSender).toThrow("EMAIL_FROM must hold an address");
});

test("the outbox takes the message even when there is a key, and logs its link", async () => {
  const { requests } = await mockResend();
  vi.stubEnv("EMAIL_OUTBOX", "true");
  const logged = vi.spyOn(console, "info").mockImplementation(() => {});
  await resendMailer.send(mail);

  const outbox = join(root, ".data", "outbox");
  const [page = "", text = ""] = (await readdir(outbox)).sort();
  expect(await readFile(join(outbox, page), "utf8")).toContain(mail.html);
  expect(await readFile(join(outbox, text), "utf8")).toBe(
    `To: ada@mail.example\nSubject: Hello\n\nOpen ${link}.\n`,
  );
  expect(logged.mock.calls[0]?.[0]).toContain(`.data/outbox/${text}`);
  expect(logged.mock.calls[0]?.[0].split("\n")).toContain(`  Link: ${link}`);
  expect(requests).toEqual([]);
});

test("a deployed app never uses the outbox", async () => {
  const { requests } = await mockResend();
  vi.stubEnv("EMAIL_OUTBOX", "true");
  vi.stubEnv("APP_URL", "http://localhost:3000");
  expect(usesOutbox()).toBe(true);

  vi.stubEnv("APP_URL", "https://app.example");
  expect(usesOutbox()).toBe(false);
  await sendMail(mail);
  expect(requests).toHaveLength(1);
  expect(await readdir(root)).toEqual([]);

  vi.stubEnv("RESEND_API_KEY", "");
  expect(canSendMail()).toBe(false);
});
