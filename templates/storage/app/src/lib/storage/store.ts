import "server-only";
import { isDeployed } from "@/lib/env";
import { bucketStore } from "./bucket";
import { folderStore } from "./folder";

/** Where the bytes are. A store knows nothing of owners: files.ts checks those first. */
export type Store = {
  /** Where the browser PUTs exactly `size` bytes. */
  uploadUrl(id: string, size: number): Promise<string>;
  /** Only for a store whose uploads come through the app. False if the size is wrong. */
  receive?(id: string, size: number, body: ReadableStream<Uint8Array>): Promise<boolean>;
  /** Undefined if nothing has arrived. */
  sizeOf(id: string): Promise<number | undefined>;
  download(id: string, name: string): Promise<Response>;
  /** Succeeds if it is gone already. */
  remove(id: string): Promise<void>;
};

const bucketKeys = ["S3_BUCKET_URL", "S3_REGION", "S3_ACCESS_KEY_ID", "S3_SECRET_ACCESS_KEY"];
const setting = (key: string) => process.env[key]?.trim() ?? "";

/**
 * A deployed app ignores the local stand-in, because most hosts lose their disk. STORAGE_VOLUME
 * says that this one does not. Any key of a bucket wins over it.
 */
function localFolder(): string {
  if (!isDeployed() && setting("STORAGE_FOLDER")) return setting("STORAGE_FOLDER");
  return bucketKeys.some(setting) ? "" : setting("STORAGE_VOLUME");
}

/** The keys that must be set before files can be stored. */
export function missingStorageKeys(): string[] {
  return localFolder() ? [] : bucketKeys.filter((key) => !setting(key));
}

export function getStore(): Store {
  // The folder is asked for by name. As a fallback, it would lose every file at the next deploy.
  if (localFolder()) return folderStore(localFolder());
  const missing = missingStorageKeys();
  if (missing.length > 0) throw new Error(`File storage is not set up: ${missing.join(", ")}.`);
  return bucketStore(setting("S3_BUCKET_URL"), {
    region: setting("S3_REGION"),
    accessKeyId: setting("S3_ACCESS_KEY_ID"),
    secretAccessKey: setting("S3_SECRET_ACCESS_KEY"),
  });
}
