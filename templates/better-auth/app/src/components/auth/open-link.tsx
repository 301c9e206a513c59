"use client";

import Link from "next/link";
import { useCallback, useEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Skeleton } from "@/components/ui/skeleton";
import { authClient } from "@/lib/auth/client";
import type { Opened } from "@/lib/auth/email-links/open";
import type { AuthError } from "@/lib/auth/messages";
import { safeNext, withNext } from "@/lib/auth/redirects";
import { leaveTab } from "@/lib/auth/tab/shown-user";
import { AuthForm } from "./auth-form";
import { NewPasswordField, PasswordField } from "./fields";
import { RefusedLink } from "./refused-link";
import { UnconfirmedAccountFields } from "./unconfirmed-account";
import { useLinkParameters } from "./use-link-parameters";

const messages: Record<string, string> = {
  INVALID_TOKEN:
    "This link has expired or was already used. Sign in, and we send a new one if you need it.",
  INVALID_PASSWORD: "That is not the password for this account.",
};

/** Opens the link in the address bar. In the browser that asked for it, that needs no click. */
export function OpenLink() {
  const link = useLinkParameters();
  if (!link) return <Working />;
  const token = link.get("token") ?? "";
  return <Opening key={token} token={token} />;
}

function Opening({ token }: { token: string }) {
  const [answer, setAnswer] = useState<Opened | AuthError>();
  const show = useCallback((opened: Opened) => {
    // A full load, since this tab may have been showing another user.
    if (opened.status === "done") leaveTab(safeNext(opened.next));
    else setAnswer(opened);
  }, []);

  // In development React runs an effect twice, and a link works once.
  const isStarted = useRef(false);
  useEffect(() => {
    if (isStarted.current) return;
    isStarted.current = true;
    authClient.emailLink.open({ token }).then(
      ({ data, error }) => (error ? setAnswer(error) : show(data)),
      () => setAnswer({ status: 0 }),
    );
  }, [token, show]);

  if (!answer) return <Working />;
  if (!("purpose" in answer)) return <RefusedLink error={answer} messages={messages} />;
  if (answer.status === "taken") return <Taken {...answer} />;
  if (answer.status === "needs-session") return <SignInFirst {...answer} />;
  return <PasswordStep token={token} opened={answer} onAnswer={show} />;
}

function Working() {
  return <Skeleton role="status" aria-label="Confirming your address" className="h-36" />;
}

function Taken({ email, next }: Opened) {
  return (
    <>
      <p className="wrap-anywhere">
        <span className="font-medium">{email}</span> already has an account, so nothing was changed.
      </p>
      <div className="grid gap-2">
        <Button asChild>
          <Link href={withNext("/sign-in", next)}>Sign in</Link>
        </Button>
        <Button asChild variant="outline">
          <Link href={withNext("/forgot-password", next)}>Reset your password</Link>
        </Button>
      </div>
    </>
  );
}

/** For an account that has no password to ask for. */
function SignInFirst({ email }: Opened) {
  return (
    <p className="wrap-anywhere">
      To confirm <span className="font-medium">{email}</span>, sign in on this device with your
      current address. Then open the link again.
    </p>
  );
}

type StepProps = { token: string; opened: Opened; onAnswer(opened: Opened): void };

function PasswordStep({ token, opened: { email, unconfirmed }, onAnswer }: StepProps) {
  const [isChoosing, setIsChoosing] = useState(false);
  const field = isChoosing ? "newPassword" : "password";
  return (
    <>
      <p className="wrap-anywhere">
        {isChoosing ? "Choose a new password for " : "Enter your password to confirm "}
        <span className="font-medium">{email}</span>.
        {isChoosing && " Any earlier password stops working, and every device is signed out."}
      </p>
      <AuthForm
        key={field}
        label={isChoosing ? "Set password" : "Confirm email"}
        pendingLabel="Confirming…"
        actionsClassName="grid"
        messages={messages}
        send={(read) =>
          authClient.emailLink.open({
            token,
            [field]: read(field),
            name: read("name").trim() || undefined,
          })
        }
        onAnswer={onAnswer}
      >
        {/* Tells a password manager which entry this is. */}
        <input hidden readOnly autoComplete="username" value={email} />
        {isChoosing && unconfirmed && <UnconfirmedAccountFields {...unconfirmed} />}
        {isChoosing ? <NewPasswordField /> : <PasswordField />}
      </AuthForm>
      {unconfirmed && (
        <Button variant="ghost" onClick={() => setIsChoosing(!isChoosing)}>
          {isChoosing ? "I know the password" : "I do not know the password"}
        </Button>
      )}
    </>
  );
}
