"use server";

import { revalidatePath } from "next/cache";
import { after } from "next/server";
import { z } from "zod";
import { defineAction } from "@/lib/actions/define";
import type { Outcome } from "@/lib/auth/input";
import { requireUser } from "@/lib/auth/session";
import { reportServerError } from "@/lib/report-error";
import { explain, type Failure } from "./failure";
import { confirmUpload, deleteFile, findDownload, findFile, reserveUpload, sweep } from "./files";

const caller = () => requireUser("/files");

export const startUpload = defineAction({
  caller,
  input: [z.string(), z.number()],
  async run(user, name, size): Promise<{ id: string; url: string } | Failure> {
    try {
      const upload = await reserveUpload(user.id, name, size);
      // Each upload adds one row and clears several, so leftovers need no scheduler.
      after(() =>
        sweep().catch((error) => reportServerError(error, "Old uploads were not cleared.")),
      );
      return upload;
    } catch (error) {
      return explain(error);
    }
  },
});

export const finishUpload = defineAction({
  caller,
  input: [z.string()],
  run: async (user, id) => confirmUpload(user.id, id).then(showChange, explain),
});

/**
 * For an upload that the store did not take. Only the browser saw that, so it tells the server
 * here. `status` is the store's answer, or 0 if there was none.
 */
export const abandonUpload = defineAction({
  caller,
  input: [z.string(), z.int()],
  async run(user, id, status) {
    if (!(await findFile(user.id, id, "uploading"))) return {};
    const reason = status
      ? `The store answered the browser with ${status}.`
      : "The browser got no answer. If every upload fails, check the bucket's CORS rule.";
    reportServerError(new Error(reason), "An upload failed.");
    await deleteFile(user.id, id).catch(explain);
    return {};
  },
});

/** Asked before a download starts, since a browser cannot show a failed one in the page. */
export const checkDownload = defineAction({
  caller,
  input: [z.string()],
  run: async (user, id) => findDownload(user.id, id).then(() => ({}), explain),
});

export const removeFile = defineAction({
  caller,
  input: [z.string()],
  run: async (user, id) => deleteFile(user.id, id).then(showChange, explain),
});

function showChange(): Outcome {
  revalidatePath("/files");
  return {};
}
