"use client";

import { useState } from "react";
import { ShownOnce } from "@/components/auth/shown-once";
import { ActionForm } from "@/components/forms/action-form";
import { Field, SelectField } from "@/components/forms/fields";
import { NativeSelectOption } from "@/components/ui/native-select";
import { createApiKey } from "@/lib/api-keys/actions";
import { defaultLifetime, keyLimits, lifetimes } from "@/lib/api-keys/limits";

export function CreateKeyForm() {
  const [created, setCreated] = useState<{ id: string; key: string }>();

  async function action(form: FormData) {
    const outcome = await createApiKey(form);
    if (outcome.id && outcome.key) setCreated({ id: outcome.id, key: outcome.key });
    return outcome;
  }

  return (
    <div className="grid gap-4">
      <ActionForm action={action} label="Create key" pendingLabel="Creating…" reset>
        <div className="grid gap-4 sm:grid-cols-[1fr_auto]">
          <Field label="Name" name="name" autoComplete="off" maxLength={keyLimits.nameMax} />
          <SelectField label="Expires" name="lifetime" defaultValue={defaultLifetime}>
            {lifetimes.map(({ id, label }) => (
              <NativeSelectOption key={id} value={id}>
                {label}
              </NativeSelectOption>
            ))}
          </SelectField>
        </div>
      </ActionForm>
      {created && (
        <ShownOnce
          key={created.id}
          rowId={created.id}
          title="Your new key"
          note="Copy it now. It is not shown again."
          value={created.key}
        />
      )}
    </div>
  );
}
