"use client";

import { ActionDialog } from "@/components/forms/action-dialog";
import { Button } from "@/components/ui/button";
import { removeConversation } from "@/lib/ai/actions";

export function DeleteConversation({ id }: { id: string }) {
  return (
    <ActionDialog
      trigger={<Button variant="ghost">Delete</Button>}
      title="Delete this conversation?"
      description="Its messages cannot be brought back."
      action={removeConversation}
      label="Delete conversation"
      pendingLabel="Deleting…"
    >
      <input type="hidden" name="id" value={id} />
    </ActionDialog>
  );
}
