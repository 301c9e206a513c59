import { finishUpload, removeFile, startUpload } from "./actions";
import { OPAQUE_TYPE } from "./content";
import { formatSize } from "./format-size";
import { limits } from "./limits";

/** Uploads one file from the browser. The bytes never pass through a server action. */
export async function uploadFile(file: File): Promise<{ id: string } | { error: string }> {
  if (file.size > limits.maxBytes) return { error: `The limit is ${formatSize(limits.maxBytes)}.` };
  try {
    const started = await startUpload(file.name, file.size);
    if ("error" in started) return started;
    const { id, url } = started;
    // A bucket without a CORS rule for this site fails here, just as a dead network does.
    const sent = await fetch(url, {
      method: "PUT",
      headers: { "content-type": OPAQUE_TYPE },
      body: file,
    }).catch(() => undefined);
    const failure = sent?.ok ? await finishUpload(id) : { error: "The upload failed. Try again." };
    // Frees its place among the user's files.
    if (failure) await removeFile(id);
    return failure ?? { id };
  } catch {
    return { error: "We could not reach the server. Check your connection and try again." };
  }
}
