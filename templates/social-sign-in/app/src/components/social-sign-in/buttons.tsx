"use client";

import { useSearchParams } from "next/navigation";
import { AuthDialog, AuthForm } from "@/components/auth/auth-form";
import { PasswordField } from "@/components/auth/fields";
import { LockoutLinks } from "@/components/auth/lockout-links";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { authClient } from "@/lib/auth/client";
import { messageFor } from "@/lib/auth/messages";

const failed = "The provider did not confirm who you are. Try again, or use another way.";
const expired = "That took too long, or began in another browser. Try again.";

const messages = {
  access_denied: "That was cancelled at the provider, so nothing has changed.",
  ADDRESS_NOT_VERIFIED:
    "The provider has not verified your email address. Verify it there, and try again.",
  account_not_linked:
    "That address already has an account. Sign in with its password, then connect the provider in Settings.",
  account_already_linked_to_different_user: "That is connected to another account here.",
  PROVIDER_NOT_FOUND: "That provider is not available at the moment.",
  invalid_code: failed,
  unable_to_get_user_info: failed,
  state_mismatch: expired,
  state_not_found: expired,
};

type Props = { provider: string; label: string };

export function ContinueButton({ provider, label, next }: Props & { next: string }) {
  return (
    <AuthForm
      label={`Continue with ${label}`}
      variant="outline"
      actionsClassName="grid"
      messages={messages}
      send={() => authClient.signIn.social({ provider }, { query: { next } })}
    />
  );
}

export function ConnectDialog({ provider, label, hasPassword }: Props & { hasPassword: boolean }) {
  return (
    <AuthDialog
      trigger={`Connect ${label}`}
      title={`Connect ${label}`}
      description={`You choose an account at ${label}, and can then sign in with it.`}
      label={`Continue to ${label}`}
      messages={messages}
      send={(field) =>
        authClient.linkSocial(
          { provider },
          { body: { password: field("password") }, query: { next: window.location.pathname } },
        )
      }
    >
      {hasPassword && <PasswordField label="Current password" />}
    </AuthDialog>
  );
}

/** Why the way back from a provider ended here. Anybody can write the URL, so only its code is read. */
export function ProviderError() {
  const code = useSearchParams().get("error");
  if (!code) return null;
  return (
    <>
      <Alert variant="destructive">
        <AlertDescription>{messageFor({ code, status: 400 }, messages)}</AlertDescription>
      </Alert>
      {code === "LOCKED_OUT" && <LockoutLinks />}
    </>
  );
}
