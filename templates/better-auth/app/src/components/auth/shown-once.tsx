"use client";

import { useState } from "react";
import { Alert, AlertDescription, AlertTitle } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";

const labels = { idle: "Copy", copied: "Copied", failed: "Select it and copy by hand" };

/** A secret that only this screen has, because the server kept just its hash. */
export function ShownOnce({ title, note, value }: { title: string; note: string; value: string }) {
  const [state, setState] = useState<keyof typeof labels>("idle");

  async function copy() {
    try {
      await navigator.clipboard.writeText(value);
      setState("copied");
    } catch {
      // The browser may refuse, and over plain HTTP it has no clipboard to offer.
      setState("failed");
    }
  }

  return (
    <Alert variant="success" role="status">
      <AlertTitle className="wrap-anywhere">{title}</AlertTitle>
      <AlertDescription className="space-y-3">
        <p>{note}</p>
        <code className="block select-all break-all rounded-control bg-muted px-3 py-2">
          {value}
        </code>
        <Button type="button" variant="outline" size="sm" onClick={copy}>
          {labels[state]}
        </Button>
      </AlertDescription>
    </Alert>
  );
}
