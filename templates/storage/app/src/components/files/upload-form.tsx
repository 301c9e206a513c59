"use client";

import { useRef, useState } from "react";
import { ActionForm } from "@/components/forms/action-form";
import { Field } from "@/components/forms/fields";
import type { Outcome } from "@/lib/auth/input";
import { formatSize } from "@/lib/storage/format-size";
import { limits } from "@/lib/storage/limits";
import { uploadFile } from "@/lib/storage/upload";

export function UploadForm() {
  const input = useRef<HTMLInputElement>(null);
  const [progress, setProgress] = useState<string>();

  async function upload(form: FormData): Promise<Outcome> {
    const files = form.getAll("files").filter((file) => file instanceof File);
    const firstChosen = input.current?.files?.[0];
    const failed: string[] = [];
    let upgrade: Outcome["upgrade"];
    for (const [index, file] of files.entries()) {
      if (index > 0) setProgress(`Uploading ${index + 1} of ${files.length}…`);
      const result: Outcome & { id?: string } = await uploadFile(file);
      if (result.error) failed.push(`${file.name}: ${result.error}`);
      upgrade ??= result.upgrade;
    }
    setProgress(undefined);
    const done = files.length - failed.length;
    // If none went, the same choice can be sent again. One that was made meanwhile stays too.
    if (done > 0 && input.current?.files?.[0] === firstChosen) input.current?.form?.reset();
    const sent = `Uploaded ${done} ${done === 1 ? "file" : "files"}.`;
    if (failed.length === 0) return { success: sent };
    const heading = done > 0 ? `${sent} Not uploaded:` : "Not uploaded:";
    return { error: [heading, ...new Set(failed)].join("\n"), upgrade };
  }

  return (
    <ActionForm action={upload} label="Upload" pendingLabel={progress ?? "Uploading…"}>
      <Field
        ref={input}
        label="Add files"
        name="files"
        type="file"
        multiple
        hint={`Up to ${formatSize(limits.maxBytes)} each.`}
      />
    </ActionForm>
  );
}
