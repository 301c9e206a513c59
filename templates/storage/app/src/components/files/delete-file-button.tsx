"use client";

import { Trash2 } from "lucide-react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Button } from "@/components/ui/button";
import { removeFile } from "@/lib/storage/actions";

export function DeleteFileButton({ id, name }: { id: string; name: string }) {
  return (
    <ActionDialog
      trigger={
        <Button variant="ghost" size="icon" aria-label={`Delete ${name}`}>
          <Trash2 aria-hidden />
        </Button>
      }
      title="Delete this file?"
      description={
        <>
          <bdi>{name}</bdi> cannot be restored afterwards.
        </>
      }
      action={() => removeFile(id)}
      label="Delete"
      pendingLabel="Deleting…"
    />
  );
}
