"use client";

import Link from "next/link";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { AuthForm } from "@/components/auth/auth-form";
import { leave } from "@/components/auth/leave";
import { useLinkParameters } from "@/components/auth/use-link-parameters";
import { ActionForm } from "@/components/forms/action-form";
import { tryAction } from "@/components/forms/try-action";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Skeleton } from "@/components/ui/skeleton";
import { authClient } from "@/lib/auth/client";
import { withNext } from "@/lib/auth/redirects";
import { acceptInvitation, previewInvitation } from "@/lib/teams/actions";
import type { Preview } from "@/lib/teams/joining";
import { joinRefusals } from "@/lib/teams/refusals";
import { roleLabels } from "@/lib/teams/roles";

const STORED = "team-invitation";

// The token waits in this browser while its holder signs in or confirms their address, which opens
// a new tab. In `?next=` it would reach server logs. It is of no use to any other account.
function rememberToken(linked: string | null): string {
  try {
    if (linked) localStorage.setItem(STORED, linked);
    return linked ?? localStorage.getItem(STORED) ?? "";
  } catch {
    // Storage is blocked. Opening the link again after signing in still works.
    return linked ?? "";
  }
}

/** `email` is that of the signed-in user, if there is one. */
export function AcceptInvitation({ email }: { email?: string }) {
  const link = useLinkParameters();
  const token = useMemo(() => link && rememberToken(link.get("token")), [link]);
  if (token === undefined) return <Loading />;
  if (!token) return <Problem text="Open the link in your invitation again, in this browser." />;
  return <Invitation key={token} token={token} email={email} />;
}

function Invitation({ token, email }: { token: string; email?: string }) {
  const [preview, setPreview] = useState<Preview | { error: string }>();
  useEffect(() => {
    void tryAction(() => previewInvitation(token)).then(setPreview);
  }, [token]);

  if (!preview) return <Loading />;
  if ("error" in preview) return <Problem text={preview.error} />;
  return (
    <>
      <p className="wrap-anywhere">
        <bdi>{preview.inviterName ?? "A former member"}</bdi> invited {preview.addressHint} to{" "}
        <bdi className="font-medium">{preview.teamName}</bdi>, with the role{" "}
        {roleLabels[preview.role]}.
      </p>
      {email ? <NextStep token={token} email={email} preview={preview} /> : <SignInFirst />}
    </>
  );
}

function NextStep({ token, email, preview }: { token: string; email: string; preview: Preview }) {
  const { refusal, teamId } = preview;
  if (!refusal) {
    return (
      <ActionForm
        action={() => acceptInvitation(token)}
        label="Join the team"
        pendingLabel="Joining…"
        actionsClassName="grid"
      >
        <Note>You join as {email}. The team will see that address and your name.</Note>
      </ActionForm>
    );
  }
  return (
    <>
      <Problem text={joinRefusals[refusal]} />
      <Note>You are signed in as {email}.</Note>
      <div className="grid gap-2">
        {refusal === "already-member" && (
          <Button asChild>
            <Link href={`/teams/${teamId}`}>Open the team</Link>
          </Button>
        )}
        {refusal === "unverified" ? (
          <Button asChild>
            <Link href={withNext("/settings/email", "/invite")}>Confirm your address</Link>
          </Button>
        ) : (
          <AuthForm
            label="Switch account"
            pendingLabel="Signing out…"
            variant={refusal === "already-member" ? "outline" : "default"}
            actionsClassName="grid"
            send={() => authClient.signOut()}
            onSuccess={() => leave("/invite")}
          />
        )}
      </div>
    </>
  );
}

function SignInFirst() {
  return (
    <>
      <Note>To join, use the email address that the invitation was sent to.</Note>
      <div className="grid gap-2">
        <Button asChild>
          <Link href={withNext("/sign-up", "/invite")}>Create an account</Link>
        </Button>
        <Button asChild variant="outline">
          <Link href={withNext("/sign-in", "/invite")}>Sign in</Link>
        </Button>
      </div>
    </>
  );
}

function Note({ children }: { children: ReactNode }) {
  return <p className="text-sm text-muted-foreground wrap-anywhere">{children}</p>;
}

function Loading() {
  return <Skeleton role="status" aria-label="Loading the invitation" className="h-28" />;
}

function Problem({ text }: { text: string }) {
  return (
    <Alert variant="destructive">
      <AlertDescription>{text}</AlertDescription>
    </Alert>
  );
}
