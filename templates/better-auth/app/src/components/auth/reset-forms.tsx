"use client";

import Link from "next/link";
import { useEffect, useState } from "react";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Skeleton } from "@/components/ui/skeleton";
import { authClient } from "@/lib/auth/client";
import type { Unconfirmed } from "@/lib/auth/email-links/unconfirmed";
import { messageFor } from "@/lib/auth/messages";
import { nextParameter, safeNext, withNext } from "@/lib/auth/redirects";
import { AuthForm } from "./auth-form";
import { EmailField, NewPasswordField } from "./fields";
import { leave } from "./leave";
import { UnconfirmedAccountFields } from "./unconfirmed-account";
import { useLinkParameters } from "./use-link-parameters";

export function ForgotPasswordForm() {
  return (
    <AuthForm
      label="Send reset link"
      pendingLabel="Sending…"
      actionsClassName="grid"
      success="We sent an email to that address. If it has an account, the link in it works for an hour."
      send={(field) =>
        authClient.requestPasswordReset(
          { email: field("email") },
          { query: nextParameter(new URLSearchParams(window.location.search).get("next")) },
        )
      }
    >
      <EmailField />
    </AuthForm>
  );
}

export function ResetPasswordForm() {
  const link = useLinkParameters();
  if (!link) return <Checking />;
  const token = link.get("token") ?? "";
  return <NewPasswordForm key={token} token={token} next={safeNext(link.get("next"))} />;
}

type ResetLink = {
  isOpen: boolean;
  unconfirmed?: Unconfirmed;
  removes?: string[];
  needsCode?: boolean;
};

function NewPasswordForm({ token, next }: { token: string; next: string }) {
  const [link, setLink] = useState<ResetLink>();
  useEffect(() => {
    // If the check itself fails, the form is shown, and sending it gives the answer.
    authClient.checkResetLink({ token }).then(
      ({ data }) => setLink(data ?? { isOpen: true }),
      () => setLink({ isOpen: true }),
    );
  }, [token]);

  if (!link) return <Checking />;
  if (!link.isOpen) {
    return (
      <>
        <Alert variant="destructive">
          <AlertDescription>{messageFor({ code: "INVALID_TOKEN", status: 400 })}</AlertDescription>
        </Alert>
        <Button asChild>
          <Link href={withNext("/forgot-password", next)}>Get a new link</Link>
        </Button>
      </>
    );
  }
  const query = new URLSearchParams({ done: "reset", ...nextParameter(next) });
  return (
    <AuthForm
      label="Set password"
      pendingLabel="Saving…"
      actionsClassName="grid"
      send={(field) =>
        authClient.resetPassword(
          { newPassword: field("newPassword"), token },
          { body: { name: field("name").trim() || undefined } },
        )
      }
      // The reset ended every session, including any that this tab remembers.
      onSuccess={() => leave(`/sign-in?${query}`)}
    >
      {link.unconfirmed && <UnconfirmedAccountFields {...link.unconfirmed} />}
      <Consequences {...link} />
      <NewPasswordField />
    </AuthForm>
  );
}

function Consequences({ removes = [], needsCode }: ResetLink) {
  const sentences = [
    removes.length > 0 &&
      `In case somebody else added them, this removes your other ways to sign in: ${removes.join(", ")}. You can add your own again in Settings.`,
    needsCode &&
      "Two-factor authentication stays on, so you will need your authenticator app or a backup code.",
  ].filter(Boolean);
  if (sentences.length === 0) return null;
  return (
    <Alert role="status">
      <AlertDescription>{sentences.join(" ")}</AlertDescription>
    </Alert>
  );
}

function Checking() {
  return <Skeleton role="status" aria-label="Checking the link" className="h-36" />;
}
