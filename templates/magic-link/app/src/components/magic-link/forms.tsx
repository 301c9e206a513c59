"use client";

import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { AuthDialog, AuthForm } from "@/components/auth/auth-form";
import { EmailField, PasswordField } from "@/components/auth/fields";
import { OutboxLink } from "@/components/auth/outbox-link";
import { authClient } from "@/lib/auth/client";
import { nextParameter } from "@/lib/auth/redirects";
import { onPossibleChange } from "@/lib/auth/tab/watch";
import { LINK_MINUTES } from "@/lib/magic-link/protocol";

export function AskForLinkForm({ next }: { next: string }) {
  const router = useRouter();
  const [outboxUrl, setOutboxUrl] = useState<string | null>(null);
  // Once the link has been opened in another tab, the server sends this one on too.
  useEffect(() => onPossibleChange(() => router.refresh()), [router]);

  return (
    <>
      <AuthForm
        label="Send the link"
        pendingLabel="Sending…"
        actionsClassName="grid"
        success={`Check your email. The link in it works for ${LINK_MINUTES} minutes.`}
        send={(field) =>
          authClient.$fetch("/sign-in/magic-link", {
            method: "POST",
            body: { email: field("email") },
            query: nextParameter(next),
            onResponse: ({ response }) => setOutboxUrl(response.headers.get("x-outbox-url")),
          })
        }
      >
        <EmailField />
      </AuthForm>
      {outboxUrl && <OutboxLink url={outboxUrl} />}
    </>
  );
}

export function TurnOnDialog({ hasPassword }: { hasPassword: boolean }) {
  const router = useRouter();
  return (
    <AuthDialog
      trigger="Allow emailed links"
      title="Allow emailed links"
      description="You can then sign in with a link that we send to your address."
      label="Allow"
      send={(field) =>
        authClient.$fetch("/ways/add-magic-link", {
          method: "POST",
          body: { password: field("password") },
        })
      }
      onSuccess={() => router.refresh()}
    >
      {hasPassword && <PasswordField label="Current password" />}
    </AuthDialog>
  );
}
