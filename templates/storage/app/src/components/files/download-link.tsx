"use client";

import { Download, LoaderCircle } from "lucide-react";
import { type MouseEvent, useState, useTransition } from "react";
import { tryAction } from "@/components/forms/try-action";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { checkDownload } from "@/lib/storage/actions";

/** For a row that wraps: the reason why a file cannot be downloaded takes a line of its own. */
export function DownloadLink({ id, name }: { id: string; name: string }) {
  const [pending, startTransition] = useTransition();
  const [error, setError] = useState<string>();
  const href = `/api/files/${id}`;

  function download(event: MouseEvent) {
    event.preventDefault();
    if (pending) return;
    setError(undefined);
    startTransition(async () => {
      const answer = await tryAction(() => checkDownload(id));
      if (answer.error) setError(answer.error);
      else Object.assign(document.createElement("a"), { href, download: "" }).click();
    });
  }

  return (
    <>
      <Button asChild variant="ghost" size="icon">
        {/* Not a Link, which would prefetch the file. With `download`, an error is not a page. */}
        <a href={href} download aria-label={`Download ${name}`} onClick={download}>
          {pending ? (
            <LoaderCircle aria-hidden className="motion-safe:animate-spin" />
          ) : (
            <Download aria-hidden />
          )}
        </a>
      </Button>
      {error && (
        <Alert variant="destructive" className="order-last">
          <AlertDescription className="wrap-anywhere">{error}</AlertDescription>
        </Alert>
      )}
    </>
  );
}
