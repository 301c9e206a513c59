"use client";

import { passkeyClient } from "@better-auth/passkey/client";
import { createAuthClient } from "better-auth/react";
import { useRouter } from "next/navigation";
import { AuthDialog, AuthForm } from "@/components/auth/auth-form";
import { PasswordField } from "@/components/auth/fields";
import { signInWaysClient } from "@/lib/auth/client";
import type { AuthError } from "@/lib/auth/messages";
import { leaveTab } from "@/lib/auth/tab/shown-user";

const client = createAuthClient({ plugins: [passkeyClient(), signInWaysClient] });

const notAccepted = "That passkey was not accepted. Try again, or use another way.";
const cancelled = "No passkey was used. It was cancelled, or this device has none to offer.";

const messages = {
  UNSUPPORTED: "This browser cannot use passkeys here.",
  AUTH_CANCELLED: cancelled,
  ERROR_CEREMONY_ABORTED: cancelled,
  // What browsers say for a cancelled prompt, a timeout, and no matching passkey alike.
  ERROR_PASSTHROUGH_SEE_CAUSE_PROPERTY: cancelled,
  ERROR_INVALID_DOMAIN:
    "Passkeys need a domain name, or localhost. They do not work at an IP address.",
  ERROR_AUTHENTICATOR_PREVIOUSLY_REGISTERED: "This device already has a passkey for your account.",
  ERROR_AUTHENTICATOR_MISSING_DISCOVERABLE_CREDENTIAL_SUPPORT:
    "That device cannot store a passkey.",
  PASSKEY_NOT_FOUND: "That passkey belongs to no account here. It may have been removed.",
  CHALLENGE_NOT_FOUND: "That took too long. Try again.",
  AUTHENTICATION_FAILED: notAccepted,
  FAILED_TO_VERIFY_REGISTRATION: notAccepted,
  TOO_MANY_PASSKEYS: "You have as many passkeys as an account can. Remove one first.",
};

type Answer = { error: AuthError | null };

async function ifSupported(send: () => Promise<Answer>): Promise<Answer> {
  return window.PublicKeyCredential ? send() : { error: { code: "UNSUPPORTED", status: 400 } };
}

export function PasskeyButton({ next }: { next: string }) {
  return (
    <AuthForm
      label="Continue with a passkey"
      pendingLabel="Waiting for your passkey…"
      variant="outline"
      actionsClassName="grid"
      messages={messages}
      send={() => ifSupported(() => client.signIn.passkey({}, { query: { next } }))}
      onSuccess={() => leaveTab(next)}
    />
  );
}

async function addPasskey(password: string): Promise<Answer> {
  const confirmed = await client.$fetch("/ways/add-passkey", {
    method: "POST",
    body: { password },
  });
  return confirmed.error ? confirmed : client.passkey.addPasskey();
}

export function AddPasskeyDialog({ hasPassword }: { hasPassword: boolean }) {
  const router = useRouter();
  return (
    <AuthDialog
      trigger="Add a passkey"
      title="Add a passkey"
      description="You can then sign in with your fingerprint, face, PIN or security key."
      label="Add passkey"
      pendingLabel="Waiting for your device…"
      messages={messages}
      send={(field) => ifSupported(() => addPasskey(field("password")))}
      onSuccess={() => router.refresh()}
    >
      {hasPassword && <PasswordField label="Current password" />}
    </AuthDialog>
  );
}
