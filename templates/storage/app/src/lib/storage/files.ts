import "server-only";
import { and, desc, eq, inArray, isNull, ne, or, type SQL, sql } from "drizzle-orm";
import { isUuid } from "@/lib/auth/input";
import { ownedBy, storedUserId, type UserId } from "@/lib/auth/owner";
import { getDb } from "@/lib/db";
import { enforceLimit, limitOf } from "@/lib/plan-limits";
import type { Upgrade } from "@/lib/plan-limits/types";
import { reportServerError } from "@/lib/report-error";
import { safeFileName } from "./content";
import { formatSize } from "./format-size";
import { limits } from "./limits";
import { type StoredFile, storedFile } from "./schema";
import { getStore } from "./store";

/** Its message is written for the user. Any other error is for the log. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly upgrade?: Upgrade,
  ) {
    super(message);
  }
}

export const fileLimit = {
  name: "files",
  fallback: limits.maxFiles,
  hint: "An unfinished upload counts for an hour.",
} as const;

const BATCH = 20;

// A signed address cannot be withdrawn, so an object can arrive after its file was deleted.
// By this age the address has long expired, and an upload that it started has ended.
const settled = sql`${storedFile.createdAt} < now() - interval '1 hour'`;

/** Matches nothing for an id that is not one, where PostgreSQL would raise an error. */
function owned(userId: UserId, id: unknown): SQL | undefined {
  return isUuid(id) ? ownedBy(storedFile, userId, eq(storedFile.id, id)) : sql`false`;
}

export function listFiles(userId: UserId): Promise<StoredFile[]> {
  // No LIMIT: reserveUpload bounds the list, and lowering that bound must not hide files.
  return getDb()
    .select()
    .from(storedFile)
    .where(ownedBy(storedFile, userId, eq(storedFile.state, "ready")))
    .orderBy(desc(storedFile.createdAt));
}

export async function findFile(
  userId: UserId,
  id: unknown,
  state: "uploading" | "ready",
): Promise<StoredFile | undefined> {
  const [file] = await getDb()
    .select()
    .from(storedFile)
    .where(and(owned(userId, id), eq(storedFile.state, state)));
  return file;
}

/** The file, once the store has said that it can hand it over. */
export async function findDownload(userId: UserId, id: unknown): Promise<StoredFile> {
  const file = await findFile(userId, id, "ready");
  if (!file) throw new Refusal("There is no such file. It may have been deleted.");
  if ((await getStore().sizeOf(file.id)) === undefined) {
    reportServerError(new Error(`File ${file.id} is listed, but the store does not have it.`));
    throw new Refusal("This file is missing from storage.");
  }
  return file;
}

/** Takes a place within the user's limits, and returns where the browser sends the bytes. */
export async function reserveUpload(userId: UserId, name: unknown, size: unknown) {
  if (typeof name !== "string" || name.length > 1000) throw new Refusal("The name is too long.");
  if (typeof size !== "number" || !Number.isInteger(size) || size < 1) {
    throw new Refusal("The file is empty.");
  }
  if (size > limits.maxBytes) throw new Refusal(`The limit is ${formatSize(limits.maxBytes)}.`);
  const store = getStore();
  const id = crypto.randomUUID();

  await getDb().transaction(async (tx) => {
    const mine = ownedBy(storedFile, userId);
    const recent = sql`not ${settled}`;
    const held = or(eq(storedFile.state, "ready"), and(eq(storedFile.state, "uploading"), recent));
    const count = () => tx.$count(storedFile, and(mine, held));
    const full = await enforceLimit(tx, userId, fileLimit, count);
    if (full) throw new Refusal(full.error, full.upgrade);
    // Deleted files count here, or deleting would earn any number of addresses that still work.
    if (
      (await tx.$count(storedFile, and(mine, recent))) >=
      2 * (await limitOf(userId, fileLimit, tx))
    ) {
      throw new Refusal("That is too many uploads for one hour. Try again later.");
    }
    await tx
      .insert(storedFile)
      .values({ id, userId, name: safeFileName(name), size, state: "uploading" });
  });
  return { id, url: await store.uploadUrl(id, size) };
}

/** Lists a file once the store, and not the browser, says that all of it is there. */
export async function confirmUpload(userId: UserId, id: unknown): Promise<void> {
  const file = await findFile(userId, id, "uploading");
  if (file && (await getStore().sizeOf(file.id)) === file.size) {
    await getDb()
      .update(storedFile)
      .set({ state: "ready" })
      .where(and(owned(userId, id), eq(storedFile.state, "uploading"), sql`not ${settled}`));
  }
  if (!(await findFile(userId, id, "ready"))) throw new Refusal("The upload did not arrive.");
}

/** Does nothing for a file that is gone, or is somebody else's. */
export const deleteFile = (userId: UserId, id: unknown) => discard(owned(userId, id));

/**
 * Runs last when an account is deleted, after steps that cannot be undone. So a store that is down
 * does not keep the account: its files become unreachable now, and `sweep` removes them later.
 */
export async function deleteAllFiles(userId: string): Promise<void> {
  const theirs = ownedBy(storedFile, storedUserId(userId));
  try {
    await discard(theirs);
  } catch (error) {
    reportServerError(error, `The files of account ${userId} are left for a later sweep.`);
    await getDb().update(storedFile).set({ state: "deleted", name: "" }).where(theirs);
  }
}

/** Objects go first, so a file that the store would not delete stays listed for another try. */
// All users: its callers limit `which` to one owner.
async function discard(which: SQL | undefined): Promise<void> {
  for (;;) {
    const rows = await getDb()
      .select({ id: storedFile.id })
      .from(storedFile)
      .where(and(which, ne(storedFile.state, "deleted")))
      .limit(BATCH);
    if (rows.length === 0) return;
    const ids = rows.map((row) => row.id);
    await Promise.all(ids.map((id) => getStore().remove(id)));
    await getDb()
      .update(storedFile)
      .set({ state: "deleted", name: "" })
      .where(inArray(storedFile.id, ids));
  }
}

/** Clears some of what is left, of any user: abandoned uploads, deleted and ownerless files. */
// All users: it removes only what nobody can reach any more.
export async function sweep(): Promise<void> {
  const rows = await getDb()
    .select({ id: storedFile.id })
    .from(storedFile)
    .where(and(settled, or(ne(storedFile.state, "ready"), isNull(storedFile.userId))))
    .orderBy(storedFile.createdAt)
    .limit(BATCH);
  await Promise.all(
    rows.map(async ({ id }) => {
      await getStore().remove(id);
      await getDb().delete(storedFile).where(eq(storedFile.id, id));
    }),
  );
}
