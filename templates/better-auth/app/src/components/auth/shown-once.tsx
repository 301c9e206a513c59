"use client";

import { useEffect, useState, useSyncExternalStore } from "react";
import { Alert, AlertDescription, AlertTitle } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";

const labels = { idle: "Copy", copied: "Copied", failed: "Select it and copy by hand" };

const removedRows = new Set<string>();
const rowChanges = new EventTarget();

function onRowChange(notify: () => void) {
  rowChanges.addEventListener("change", notify);
  return () => rowChanges.removeEventListener("change", notify);
}

/** Goes in the list row of a key or an invitation. When the row goes, so does its ShownOnce. */
export function SecretRow({ id }: { id: string }) {
  useEffect(() => {
    removedRows.delete(id);
    rowChanges.dispatchEvent(new Event("change"));
    return () => {
      removedRows.add(id);
      rowChanges.dispatchEvent(new Event("change"));
    };
  }, [id]);
  return null;
}

type Props = {
  title: string;
  note: string;
  value: string;
  /** The id of its SecretRow, so that a secret that was revoked is no longer offered. */
  rowId?: string;
};

/** A secret that only this screen has, because the server kept just its hash. */
export function ShownOnce({ title, note, value, rowId = "" }: Props) {
  const [state, setState] = useState<keyof typeof labels>("idle");
  const isRemoved = useSyncExternalStore(
    onRowChange,
    () => removedRows.has(rowId),
    () => false,
  );

  async function copy() {
    try {
      await navigator.clipboard.writeText(value);
      setState("copied");
    } catch {
      // The browser may refuse, and over plain HTTP it has no clipboard to offer.
      setState("failed");
    }
  }

  if (isRemoved) return null;
  return (
    <Alert variant="success" role="status">
      <AlertTitle className="wrap-anywhere">{title}</AlertTitle>
      <AlertDescription className="space-y-3">
        <p>{note}</p>
        <code className="block select-all whitespace-pre-line break-all rounded-control bg-muted px-3 py-2">
          {value}
        </code>
        <Button type="button" variant="outline" size="sm" onClick={copy}>
          {labels[state]}
        </Button>
      </AlertDescription>
    </Alert>
  );
}
