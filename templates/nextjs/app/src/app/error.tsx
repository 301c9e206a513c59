"use client";

import { useEffect } from "react";
import { StatusPage } from "@/components/status-page";
import { Button } from "@/components/ui/button";
import { notifyError } from "@/lib/error-reporters";

export type ErrorPageProps = { error: Error & { digest?: string }; retry: () => void };

export default function ErrorPage({ error, retry }: ErrorPageProps) {
  useEffect(() => notifyError(error), [error]);

  // The message can hold internals, so it is never shown. The digest finds it in the server's log.
  return (
    <StatusPage
      label={error.digest ? `Error ${error.digest}` : "Error"}
      title="Something went wrong"
      description="This page could not be shown. Try again, and if it keeps happening, come back in a little while."
    >
      <Button onClick={() => retry()}>Try again</Button>
      <Button asChild variant="outline">
        {/* A full page load, because the state in this tab may be what broke. */}
        <a href="/">Go to the home page</a>
      </Button>
    </StatusPage>
  );
}
