import { randomUUID } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { eq, sql } from "drizzle-orm";
import { afterAll, afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { GET, PUT } from "@/app/api/files/[id]/route";
import { accountCleanups } from "@/generated/account-cleanups";
import { storedUserId, type UserId } from "@/lib/auth/owner";
import { user } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import type { PlanChoices } from "@/lib/plan-limits/types";
import { abandonUpload, checkDownload, finishUpload, removeFile, startUpload } from "./actions";
import { OPAQUE_TYPE } from "./content";
import { deleteAllFiles, listFiles, sweep } from "./files";
import { MockBucket } from "./mock-bucket";
import { storedFile } from "./schema";
import { getStore } from "./store";

const session = vi.hoisted(() => ({ id: "" as UserId }));
vi.mock("@/lib/auth/session", () => ({
  getUser: async () => (session.id ? session : null),
  requireUser: async () => (session.id ? session : Promise.reject(new Error("signed out"))),
}));
const reporter = vi.hoisted(() => vi.fn());
vi.mock("@/generated/server-error-reporters", () => ({ serverErrorReporters: [reporter] }));
const plans = vi.hoisted((): (() => Promise<PlanChoices>)[] => []);
vi.mock("@/generated/plan-sources", () => ({ planSources: plans }));
vi.mock("next/cache", () => ({ revalidatePath() {} }));
vi.mock("next/server", () => ({ after() {} }));
// Its own limits, so that editing the real ones does not break these tests.
vi.mock("./limits", () => ({ limits: { maxBytes: 100, maxFiles: 3 } }));

const folder = mkdtempSync(path.join(tmpdir(), "uploads-"));
const bucket = new MockBucket();
const bucketUrl = await bucket.start();
const page = "<script>alert(1)</script>";

setUpTestDatabase();
afterEach(() => vi.restoreAllMocks());
afterAll(() => {
  bucket.stop();
  rmSync(folder, { recursive: true });
});

beforeEach(async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.stubEnv("APP_URL", "https://app.invalid");
  vi.stubEnv("STORAGE_FOLDER", "");
  vi.stubEnv("S3_BUCKET_URL", bucketUrl);
  vi.stubEnv("S3_REGION", bucket.account.region);
  vi.stubEnv("S3_ACCESS_KEY_ID", bucket.account.accessKeyId);
  vi.stubEnv("S3_SECRET_ACCESS_KEY", bucket.account.secretAccessKey);
  bucket.fault = undefined;
  reporter.mockClear();
  await signUp();
});

async function signUp() {
  session.id = storedUserId(randomUUID());
  await getDb()
    .insert(user)
    .values({ id: session.id, name: "Test", email: `${session.id}@example.com` });
}

const context = (id: string) => ({ params: Promise.resolve({ id }) });
const names = async (userId = session.id) => (await listFiles(userId)).map((file) => file.name);
const isStored = async (id: string) => (await getStore().sizeOf(id)) !== undefined;
const anHourPasses = () =>
  getDb().update(storedFile).set({ createdAt: sql`now() - '61 min'::interval` });

async function start(name = "page.html") {
  const started = await startUpload(name, page.length);
  if ("error" in started) throw new Error(started.error);
  return started;
}

function send({ id, url }: { id: string; url: string }, body = page, type = OPAQUE_TYPE) {
  const init = { method: "PUT", body, headers: { "content-type": type } };
  if (!url.startsWith("/")) return fetch(url, init);
  return PUT(new Request(`https://app.invalid${url}`, init), context(id));
}

async function upload(name?: string) {
  const started = await start(name);
  await send(started);
  expect(await finishUpload(started.id)).toEqual({});
  return started;
}

async function download(id: string) {
  const response = await GET(new Request("https://app.invalid"), context(id));
  const location = response.headers.get("location");
  return location ? fetch(location) : response;
}

describe.each(["a folder", "a bucket"])("in %s", (store) => {
  beforeEach(() => {
    if (store === "a bucket") return;
    vi.stubEnv("APP_URL", "http://localhost:3000");
    vi.stubEnv("STORAGE_FOLDER", folder);
  });

  it("gives a page back as a download, then deletes it", async () => {
    const { id } = await upload("../my page.html");
    expect(await names()).toEqual(["my page.html"]);
    const response = await download(id);
    expect(await response.text()).toBe(page);
    expect(response.headers.get("content-type")).toBe("application/octet-stream");
    expect(response.headers.get("content-disposition")).toMatch(/^attachment;.*my%20page\.html$/);

    await removeFile(id);
    expect(await names()).toEqual([]);
    expect(await isStored(id)).toBe(false);
    expect((await download(id)).status).toBe(404);
  });

  it("says before a download that the file is deleted, or has been lost", async () => {
    const [deleted, lost] = [await upload(), await upload()];
    expect(await checkDownload(lost.id)).toEqual({});
    await removeFile(deleted.id);
    expect((await checkDownload(deleted.id))?.error).toContain("no such file");
    expect(reporter).not.toHaveBeenCalled();

    await getStore().remove(lost.id);
    expect((await checkDownload(lost.id))?.error).toContain("missing");
    expect(reporter).toHaveBeenCalledOnce();
  });

  it("keeps files from other users and from visitors", async () => {
    const owner = session.id;
    const { id } = await upload();
    const unfinished = await start();
    await send(unfinished);

    await signUp();
    expect(await names()).toEqual([]);
    for (const guess of [id, "../secret"]) expect((await download(guess)).status).toBe(404);
    expect((await send({ ...unfinished, url: "/" })).status).toBe(404);
    expect(await finishUpload(unfinished.id)).toHaveProperty("error");
    await removeFile(id);

    session.id = storedUserId("");
    expect((await download(id)).status).toBe(401);
    expect((await send({ ...unfinished, url: "/" })).status).toBe(401);
    await expect(removeFile(id)).rejects.toThrow("signed out");
    expect(await names(owner)).toEqual(["page.html"]);
    expect(await isStored(id)).toBe(true);
  });

  it.each([`${page}!`, "short"])("takes only the declared number of bytes: %s", async (body) => {
    const started = await start();
    expect((await send(started, body)).ok).toBe(false);
    expect(await finishUpload(started.id)).toEqual({ error: "The upload did not arrive." });
    expect(await isStored(started.id)).toBe(false);
    expect(readdirSync(folder).filter((name) => name.includes(started.id))).toEqual([]);
  });

  it("deletes an account's files, finished or not", async () => {
    const [done, unfinished] = [await upload(), await start()];
    await send(unfinished);
    expect(accountCleanups).toContain(deleteAllFiles);
    await deleteAllFiles(session.id);
    expect([await isStored(done.id), await isStored(unfinished.id)]).toEqual([false, false]);
  });
});

it.each([101, 0, -1, 1.5, Number.NaN])("refuses a size of %d", async (size) => {
  expect(await startUpload("a", size)).toHaveProperty("error");
});

it("holds the limit on files when uploads start together, until they are abandoned", async () => {
  const results = await Promise.all(Array.from({ length: 8 }, () => startUpload("a", 1)));
  expect(results.filter((result) => "id" in result)).toHaveLength(3);
  await anHourPasses();
  await start();
});

it("goes by the plan's limit, and offers the upgrade", async () => {
  plans.push(async () => ({
    plan: { name: "Free", limits: { files: 1 } },
    higher: [{ name: "Pro", href: "/billing" }],
  }));
  onTestFinished(() => void plans.pop());
  const results = await Promise.all(Array.from({ length: 4 }, () => startUpload("a", 1)));
  const upgrade = { label: "Upgrade to Pro", href: "/billing" };
  const refusal = { error: expect.stringContaining("includes 1 file."), upgrade };
  expect(results.filter((result) => "error" in result)).toEqual([refusal, refusal, refusal]);
});

it("limits how many signed addresses deleting can earn", async () => {
  for (let i = 0; i < 6; i++) await removeFile((await start()).id);
  await expect(start()).rejects.toThrow("too many uploads");
});

it("signs the type, and does not trust a bucket to have checked the size", async () => {
  const started = await start();
  expect((await send(started, page, "text/html")).status).toBe(403);
  bucket.objects.set(`files/${started.id}`, Buffer.alloc(1000));
  expect(await finishUpload(started.id)).toHaveProperty("error");
});

it("sweeps what was abandoned, sent again after deletion or left without an owner", async () => {
  await getDb().delete(storedFile);
  const [kept, resent, abandoned] = [await upload(), await upload(), await start()];
  await removeFile(resent.id);
  await Promise.all([send(resent), send(abandoned)]);
  await signUp();
  const ownerless = await upload();
  await getDb().delete(user).where(eq(user.id, session.id));
  const stored = () => Promise.all([kept, resent, abandoned, ownerless].map((f) => isStored(f.id)));

  await sweep();
  expect(await stored()).toEqual([true, true, true, true]);
  await anHourPasses();
  await sweep();
  expect(await stored()).toEqual([true, false, false, false]);
  expect(await getDb().$count(storedFile)).toBe(1);
});

it.each(["refuses", "fails", "hangs"] as const)(
  "while the bucket %s, the user and the owner are told, and no file is lost",
  async (fault) => {
    const [{ id }, unfinished] = [await upload(), await start()];
    bucket.fault = fault;
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    if (fault === "hangs") vi.spyOn(AbortSignal, "timeout").mockImplementation(() => timeout(20));

    const failure = { error: "File storage is not available right now. Try again soon." };
    expect(await finishUpload(unfinished.id)).toEqual(failure);
    expect(await checkDownload(id)).toEqual(failure);
    expect(await removeFile(id)).toEqual(failure);
    expect((await download(id)).status).toBe(503);
    expect(reporter).toHaveBeenCalledTimes(4);
    expect(await names()).toEqual(["page.html"]);
  },
);

it("reports, once, an upload that the bucket refused to the browser", async () => {
  const [{ id }, finished] = [await start(), await upload()];
  for (const each of [id, id, finished.id]) await abandonUpload(each, 403);
  expect(reporter.mock.calls).toMatchObject([
    [{ cause: { message: expect.stringContaining("403") } }],
  ]);
  expect(await names()).toEqual(["page.html"]);
});

it("keeps a file listed when the bucket's name is mistyped", async () => {
  const { id } = await upload();
  vi.stubEnv("S3_BUCKET_URL", `${bucketUrl}-mistyped`);
  expect(await removeFile(id)).toHaveProperty("error");
  expect(await names()).toEqual(["page.html"]);
});

it("lets an account go while the bucket is down, and sweeps its files later", async () => {
  const { id } = await upload();
  bucket.fault = "fails";
  await deleteAllFiles(session.id);
  expect(await getDb().$count(storedFile, eq(storedFile.userId, session.id))).toBe(1);
  expect((await download(id)).status).toBe(404);
  await getDb().delete(user).where(eq(user.id, session.id));

  bucket.fault = undefined;
  await anHourPasses();
  await sweep();
  expect(await isStored(id)).toBe(false);
});

it("never uses a folder when deployed, and lets an account with no files go", async () => {
  vi.stubEnv("STORAGE_FOLDER", folder);
  vi.stubEnv("S3_SECRET_ACCESS_KEY", "");
  expect(getStore).toThrow("not set up: S3_SECRET_ACCESS_KEY");
  expect(await startUpload("a", 1)).toHaveProperty("error");
  await deleteAllFiles(session.id);
});
