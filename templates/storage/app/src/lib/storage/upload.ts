import { tryAction } from "@/components/forms/try-action";
import { abandonUpload, finishUpload, removeFile, startUpload } from "./actions";
import { OPAQUE_TYPE } from "./content";
import type { Failure } from "./failure";
import { formatSize } from "./format-size";
import { limits } from "./limits";

export const STALLED_MS = 60_000;

/** Uploads one file from the browser. The bytes never pass through a server action. */
export async function uploadFile(file: File): Promise<{ id: string } | Failure> {
  if (file.size > limits.maxBytes) return { error: `The limit is ${formatSize(limits.maxBytes)}.` };
  const started = await tryAction(() => startUpload(file.name, file.size));
  if ("error" in started) return started;
  const { id, url } = started;

  const status = await put(url, file);
  if (status < 200 || status > 299) {
    await tryAction(() => abandonUpload(id, status));
    return { error: "The upload failed. Try again." };
  }
  const { error } = await tryAction(() => finishUpload(id));
  if (!error) return { id };
  // Frees its place among the user's files.
  await tryAction(() => removeFile(id));
  return { error };
}

/**
 * Resolves with the store's status, or with 0 for a dead network, a stalled upload or a bucket that
 * has no CORS rule for this site. Not `fetch`, which cannot tell a slow upload from a stalled one.
 */
function put(url: string, file: File): Promise<number> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    let timer: ReturnType<typeof setTimeout> | undefined;
    function restartTimer() {
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(), STALLED_MS);
    }
    request.upload.addEventListener("progress", restartTimer);
    request.addEventListener("loadend", () => {
      clearTimeout(timer);
      resolve(request.status);
    });
    request.open("PUT", url);
    request.setRequestHeader("content-type", OPAQUE_TYPE);
    request.send(file);
    restartTimer();
  });
}
