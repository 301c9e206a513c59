"use client";

import { LoaderCircle, Upload } from "lucide-react";
import { useId, useState } from "react";
import { useHydrated } from "@/components/forms/use-hydrated";
import { Alert, AlertDescription, AlertTitle } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Label } from "@/components/ui/label";
import { formatSize } from "@/lib/storage/format-size";
import { limits } from "@/lib/storage/limits";
import { uploadFile } from "@/lib/storage/upload";

export function UploadForm() {
  const id = useId();
  const [pending, setPending] = useState(false);
  const [status, setStatus] = useState("");
  const [problems, setProblems] = useState<string[]>([]);
  const hydrated = useHydrated();

  async function submit(form: HTMLFormElement) {
    if (pending) return;
    const files = new FormData(form).getAll("files").filter((file) => file instanceof File);
    const failed: string[] = [];
    setPending(true);
    setProblems([]);
    for (const [index, file] of files.entries()) {
      setStatus(`Uploading ${index + 1} of ${files.length}…`);
      const result = await uploadFile(file);
      if ("error" in result) failed.push(`${file.name}: ${result.error}`);
    }
    const done = files.length - failed.length;
    setStatus(done > 0 ? `Uploaded ${done} ${done === 1 ? "file" : "files"}.` : "");
    setProblems([...new Set(failed)]);
    setPending(false);
    // If none went, the same choice can be sent again.
    if (done > 0) form.reset();
  }

  return (
    <form
      className="grid gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        void submit(event.currentTarget);
      }}
    >
      <Label htmlFor={id}>Add files</Label>
      <div className="flex gap-2 max-sm:flex-col">
        <Input
          id={id}
          name="files"
          type="file"
          multiple
          required
          disabled={pending}
          aria-describedby={`${id}-limit`}
        />
        {/* Not `disabled` while pending, which would drop the keyboard's focus. */}
        <Button type="submit" disabled={!hydrated} aria-disabled={pending}>
          {pending ? (
            <LoaderCircle aria-hidden className="motion-safe:animate-spin" />
          ) : (
            <Upload aria-hidden />
          )}
          Upload
        </Button>
      </div>
      <div className="flex flex-wrap justify-between gap-x-4 text-sm text-muted-foreground">
        <p id={`${id}-limit`}>Up to {formatSize(limits.maxBytes)} each.</p>
        <p role="status">{status}</p>
      </div>
      <noscript className="text-sm text-muted-foreground">This form needs JavaScript.</noscript>
      {problems.length > 0 && (
        <Alert variant="destructive">
          <AlertTitle>Not uploaded</AlertTitle>
          <AlertDescription className="wrap-anywhere">
            {problems.map((problem) => (
              <p key={problem}>{problem}</p>
            ))}
          </AlertDescription>
        </Alert>
      )}
    </form>
  );
}
