"use server";

import { revalidatePath } from "next/cache";
import { after } from "next/server";
import { requireUser } from "@/lib/auth/session";
import { isLocal } from "@/lib/is-local";
import { confirmUpload, deleteFile, Refusal, reserveUpload, sweep } from "./files";

type Failure = { error: string };

export async function startUpload(
  name: string,
  size: number,
): Promise<{ id: string; url: string } | Failure> {
  const user = await requireUser("/files");
  try {
    const upload = await reserveUpload(user.id, name, size);
    // Each upload adds one row and clears several, so leftovers need no scheduler.
    after(() => sweep().catch((error) => console.error("Old uploads were not cleared.", error)));
    return upload;
  } catch (error) {
    return explain(error);
  }
}

export async function finishUpload(id: string): Promise<Failure | undefined> {
  const user = await requireUser("/files");
  return confirmUpload(user.id, id).then(showChange, explain);
}

export async function removeFile(id: string): Promise<Failure | undefined> {
  const user = await requireUser("/files");
  return deleteFile(user.id, id).then(showChange, explain);
}

function showChange(): undefined {
  revalidatePath("/files");
}

function explain(error: unknown): Failure {
  if (error instanceof Refusal) return { error: error.message };
  console.error("File storage failed.", error);
  if (isLocal() && error instanceof Error) return { error: error.message };
  return { error: "File storage is not available right now. Try again soon." };
}
