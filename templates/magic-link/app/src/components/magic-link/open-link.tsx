"use client";

import { useEffect, useRef, useState } from "react";
import { AuthForm } from "@/components/auth/auth-form";
import { EmailField } from "@/components/auth/fields";
import { RefusedLink } from "@/components/auth/refused-link";
import { useLinkParameters } from "@/components/auth/use-link-parameters";
import { Skeleton } from "@/components/ui/skeleton";
import { authClient } from "@/lib/auth/client";
import type { AuthError } from "@/lib/auth/messages";
import { safeNext } from "@/lib/auth/redirects";
import { leaveTab } from "@/lib/auth/tab/shown-user";
import { ADDRESS_HEADER, TOKEN_HEADER } from "@/lib/magic-link/protocol";

type Link = { token: string; next: string };

async function open({ token, next }: Link, address = "") {
  const answer = await authClient.$fetch<{ url?: string }>("/magic-link/verify", {
    query: { next },
    headers: {
      [TOKEN_HEADER]: encodeURIComponent(token),
      [ADDRESS_HEADER]: encodeURIComponent(address.trim()),
    },
  });
  // A full load, since this tab may have been showing another user.
  if (answer.data) leaveTab(answer.data.url ?? next);
  return answer;
}

/** Opens the link in the address bar. In the browser that asked for it, that needs no click. */
export function OpenMagicLink() {
  const link = useLinkParameters();
  if (!link) return <Working />;
  const token = link.get("token") ?? "";
  return <Opening key={token} token={token} next={safeNext(link.get("next"))} />;
}

function Opening({ token, next }: Link) {
  const [error, setError] = useState<AuthError | null>(null);
  // In development React runs an effect twice, and a link works once.
  const isStarted = useRef(false);
  useEffect(() => {
    if (isStarted.current) return;
    isStarted.current = true;
    open({ token, next }).then(
      (answer) => setError(answer.error),
      () => setError({ status: 0 }),
    );
  }, [token, next]);

  if (!error) return <Working />;
  if (error.code !== "ADDRESS_NEEDED") return <RefusedLink error={error} />;
  return (
    <AuthForm
      label="Sign in"
      pendingLabel="Signing in…"
      actionsClassName="grid"
      messages={{ WRONG_ADDRESS: "This link was sent to another address." }}
      send={(field) => open({ token, next }, field("email"))}
    >
      <EmailField hint="This link was asked for in another browser. Enter the address that it came to." />
    </AuthForm>
  );
}

function Working() {
  return <Skeleton role="status" aria-label="Signing you in" className="h-36" />;
}
