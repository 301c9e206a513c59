"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { authClient } from "@/lib/auth/client";
import { withNext } from "@/lib/auth/redirects";
import { onPossibleChange } from "@/lib/auth/tab/watch";
import { AuthForm } from "./auth-form";
import { EmailField, PasswordField } from "./fields";

/** Shows "check your email" if a link was sent, and otherwise what has changed on this page. */
function useAfterSending(next: string) {
  const router = useRouter();
  return (data: { isSent: boolean }) => {
    if (data.isSent) router.push(withNext("/check-email", next));
    router.refresh();
  };
}

export function ConfirmAddressForm({ next }: { next: string }) {
  return (
    <AuthForm
      label="Send confirmation link"
      pendingLabel="Sending…"
      send={() => authClient.emailLink.confirm({ next })}
      onAnswer={useAfterSending(next)}
    />
  );
}

export function NewAddressForm({ next, hasPassword }: { next: string; hasPassword: boolean }) {
  return (
    <AuthForm
      label="Change email"
      pendingLabel="Changing…"
      reset
      send={(field) =>
        authClient.emailLink.change({ email: field("email"), password: field("password"), next })
      }
      onAnswer={useAfterSending(next)}
    >
      <EmailField label="New email" autoComplete="email" />
      {hasPassword && <PasswordField label="Current password" />}
    </AuthForm>
  );
}

export function ResendLinkForm() {
  const router = useRouter();
  // Once the link has been opened in another tab, the server sends this one on too.
  useEffect(() => onPossibleChange(() => router.refresh()), [router]);
  return (
    <AuthForm
      label="Resend the email"
      pendingLabel="Sending…"
      variant="outline"
      actionsClassName="grid"
      success="We sent it again."
      send={() => authClient.emailLink.resend()}
      onSuccess={() => router.refresh()}
    />
  );
}
