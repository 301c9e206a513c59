"use client";

import Link from "next/link";
import { useEffect, useState, useSyncExternalStore } from "react";
import { ActionForm } from "@/components/auth/action-form";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Skeleton } from "@/components/ui/skeleton";
import { withNext } from "@/lib/auth/redirects";
import { acceptInvitation, type Preview, previewInvitation } from "@/lib/teams/actions";
import { roleLabels } from "@/lib/teams/roles";

const STORED = "team-invitation";
const dead = "This invitation has expired, was withdrawn or was already used. Ask for a new one.";

// The token waits in this tab while its holder signs in. In `?next=` it would reach server logs.
function readToken(): string {
  const linked = new URLSearchParams(window.location.hash.slice(1)).get("token");
  try {
    if (linked) sessionStorage.setItem(STORED, linked);
    return linked ?? sessionStorage.getItem(STORED) ?? "";
  } catch {
    // Storage is blocked. Opening the link again after signing in still works.
    return linked ?? "";
  }
}

function onHashChange(notify: () => void) {
  window.addEventListener("hashchange", notify);
  return () => window.removeEventListener("hashchange", notify);
}

/** `email` is that of the signed-in user, if there is one. */
export function AcceptInvitation({ email }: { email?: string }) {
  const token = useSyncExternalStore(onHashChange, readToken, () => undefined);
  if (token === undefined) return <Loading />;
  if (!token) return <Problem text="Open the whole link from your invitation." />;
  return <Invitation key={token} token={token} email={email} />;
}

function Invitation({ token, email }: { token: string; email?: string }) {
  const [preview, setPreview] = useState<Preview | string>();
  useEffect(() => {
    previewInvitation(token).then(
      (found) => setPreview(found ?? dead),
      () => setPreview("We could not load the invitation. Reload the page to try again."),
    );
  }, [token]);

  if (!preview) return <Loading />;
  if (typeof preview === "string") return <Problem text={preview} />;
  return (
    <>
      <p className="wrap-anywhere">
        <bdi>{preview.inviterName}</bdi> invited you to{" "}
        <bdi className="font-medium">{preview.teamName}</bdi>, with the role{" "}
        {roleLabels[preview.role]}.
      </p>
      {email ? (
        <ActionForm
          action={() => acceptInvitation(token)}
          label="Join the team"
          pendingLabel="Joining…"
          actionsClassName="grid"
        >
          <p className="text-sm text-muted-foreground wrap-anywhere">
            You join as {email}. The team will see that address and your name.
          </p>
        </ActionForm>
      ) : (
        <div className="grid gap-2">
          <Button asChild>
            <Link href={withNext("/sign-up", "/invite")}>Create an account</Link>
          </Button>
          <Button asChild variant="outline">
            <Link href={withNext("/sign-in", "/invite")}>Sign in</Link>
          </Button>
        </div>
      )}
    </>
  );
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
