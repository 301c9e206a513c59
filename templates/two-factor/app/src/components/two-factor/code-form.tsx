"use client";

import { useState } from "react";
import { AuthForm } from "@/components/auth/auth-form";
import { Field } from "@/components/forms/fields";
import { Button } from "@/components/ui/button";
import { leaveTab } from "@/lib/auth/tab/shown-user";
import { messages, post } from "./request";

export function AppCodeField() {
  return (
    <Field
      label="Code from your app"
      name="code"
      inputMode="numeric"
      autoComplete="one-time-code"
      pattern="\s*(\d\s*){6}"
      title="Six digits"
    />
  );
}

export function CodeForm({ next }: { next: string }) {
  const [isBackup, setIsBackup] = useState(false);
  const endpoint = isBackup ? "verify-backup-code" : "verify-totp";
  return (
    <>
      <AuthForm
        key={endpoint}
        label="Sign in"
        pendingLabel="Checking…"
        actionsClassName="grid"
        messages={messages}
        send={(field) => post(endpoint, { code: field("code") })}
        onSuccess={() => leaveTab(next)}
      >
        {isBackup ? (
          <Field
            label="Backup code"
            name="code"
            autoComplete="off"
            autoCapitalize="none"
            spellCheck={false}
            hint="Each works once."
          />
        ) : (
          <AppCodeField />
        )}
      </AuthForm>
      <Button variant="ghost" onClick={() => setIsBackup(!isBackup)}>
        {isBackup ? "Use my app" : "Use a backup code"}
      </Button>
    </>
  );
}
