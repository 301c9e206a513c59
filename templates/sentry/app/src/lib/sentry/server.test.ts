import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import * as Sentry from "@sentry/nextjs";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { flushErrorReports, reportServerError } from "@/lib/report-error";
import { reportRequestError, startServerReporting } from "./server";

// Reports quote the source around each frame, so these stay well away from any `new Error`.
const personal = {
  email: "ada@mail.example",
  name: "Ada Lovelace",
  street: "Analytical Street",
  ip: "203.0.113.7",
  password: "correct-horse",
  session: "session-5f1c9",
  token: "k3Jd9sLq0PzXw8VbN2mRt5Yc",
};

const envelopes: string[] = [];
let answer: number | "nothing" = 200;
const server = createServer(async (request, response) => {
  const body = await buffer(request);
  const gzipped = request.headers["content-encoding"] === "gzip";
  envelopes.push((gzipped ? gunzipSync(body) : body).toString());
  if (answer !== "nothing") response.writeHead(answer, { connection: "close" }).end("{}");
});

beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => server.close().closeAllConnections());
afterEach(() => vi.restoreAllMocks());
beforeEach(async () => {
  const { port } = server.address() as AddressInfo;
  vi.stubEnv("NEXT_PUBLIC_SENTRY_DSN", `http://key@127.0.0.1:${port}/1`);
  await startServerReporting();
  Sentry.getIsolationScope().clearBreadcrumbs();
  envelopes.length = 0;
  answer = 200;
  vi.spyOn(console, "error").mockImplementation(() => {});
});

function failRequest(error: Error) {
  const headers = {
    "user-agent": "TestBrowser/1.0",
    cookie: `id=${personal.session}`,
    authorization: `Bearer ${personal.token}`,
    "x-forwarded-for": personal.ip,
    referer: `https://app.example/?t=${personal.token}`,
  };
  return reportRequestError(
    error,
    { method: "POST", path: `/invite/${personal.token}?who=${personal.name}`, headers },
    {
      routerKind: "App Router",
      routePath: "/invite/[code]",
      routeType: "action",
      revalidateReason: undefined,
    },
  );
}

/** The one report that arrived, once its whole envelope is known to hold nothing personal. */
function cleanReport(): Sentry.ErrorEvent {
  expect(envelopes).toHaveLength(1);
  const [envelope = ""] = envelopes;
  for (const value of Object.values(personal)) expect(envelope).not.toContain(value);
  return JSON.parse(envelope.split("\n")[2] ?? "");
}

test("a failed request is reported without its cookies, headers or tokens", async () => {
  await failRequest(new Error(`No account for ${personal.email}`));

  const report = cleanReport();
  expect(report.exception?.values?.[0]?.value).toBe("No account for [Filtered]");
  expect(report.exception?.values?.[0]?.stacktrace?.frames).toContainEqual(
    expect.objectContaining({ filename: expect.stringContaining("server.test.ts") }),
  );
  expect(report.request).toEqual({ method: "POST", headers: { "User-Agent": "TestBrowser/1.0" } });
  expect(report.contexts?.nextjs?.request_path).toBe("/invite/[Filtered]");
});

test("what the app attaches is scrubbed too", async () => {
  const { email, name, ip, password, token } = personal;
  Sentry.setUser({ id: "user_1", email, username: name, ip_address: ip });
  Sentry.setExtra("form", { plan: "pro", fullName: name, nested: { password } });
  Sentry.addBreadcrumb({ category: "console", message: name });
  Sentry.addBreadcrumb({ category: "ui.click", message: `button[aria-label="${name}"]` });
  Sentry.addBreadcrumb({ category: "http", data: { url: `/in?t=${token}`, "url.query": token } });
  Sentry.captureEvent({ message: email, request: { url: `/in?t=${token}`, data: password } });
  await Sentry.flush();

  const report = cleanReport();
  expect(report.user).toEqual({ id: "user_1" });
  expect(report.extra).toMatchObject({ form: { plan: "pro" } });
  expect(report.breadcrumbs).toMatchObject([{ message: "button" }, { data: { url: "/in" } }]);
});

test("a failed query keeps its SQL and loses its parameters, even as a cause", async () => {
  const values = `${personal.name},meet at ${personal.street}`;
  const cause = new Error(`Failed query: insert into note values ($1, $2)\nparams: ${values}`);
  reportServerError(cause, "The note was not saved.");
  await flushErrorReports();

  expect(cleanReport().exception?.values?.map(({ value }) => value)).toEqual([
    "Failed query: insert into note values ($1, $2)\nparams: [Filtered]",
    "The note was not saved.",
  ]);
});

test("a script that has not started the SDK reports too", async () => {
  Sentry.getCurrentScope().setClient(undefined);
  reportServerError(new Error("The job failed."));
  await flushErrorReports();
  expect(cleanReport().exception?.values?.[0]?.value).toBe("The job failed.");
});

test.each([
  [403, "it answered 403"],
  [500, "it answered 500"],
  ["nothing", "aborted"],
] as const)(
  "when Sentry answers %s, the loss is logged and the app goes on",
  async (status, why) => {
    answer = status;
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    if (status === "nothing")
      vi.spyOn(AbortSignal, "timeout").mockImplementation(() => timeout(20));
    await failRequest(new Error(`Lost to ${status}`));
    expect(console.error).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(why));
  },
);

test("without a DSN nothing is sent", async () => {
  vi.stubEnv("NEXT_PUBLIC_SENTRY_DSN", "");
  await failRequest(new Error("Unreported"));
  await Sentry.flush();
  // A report that an earlier test gave up on can still arrive.
  expect(envelopes.join()).not.toContain('"value":"Unreported"');
});
