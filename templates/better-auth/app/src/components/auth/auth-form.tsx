"use client";

import { LoaderCircle } from "lucide-react";
import { type ReactNode, useState, useSyncExternalStore, useTransition } from "react";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { type AuthError, messageFor } from "@/lib/auth/messages";
import { cn } from "@/lib/utils";

type Props = {
  /** Makes the request. `field` gives the value of an input by its name. */
  send(field: (name: string) => string): Promise<{ error: AuthError | null }>;
  onSuccess?(form: HTMLFormElement): void;
  success?: string;
  label: string;
  pendingLabel: string;
  variant?: "default" | "outline" | "destructive";
  /** Goes before the submit button, such as a way to cancel. */
  secondary?: ReactNode;
  actionsClassName?: string;
  children?: ReactNode;
};

const never = () => () => {};

/** A form that talks to Better Auth, with its pending state, its error and its confirmation. */
export function AuthForm(props: Props) {
  const [pending, startTransition] = useTransition();
  const [outcome, setOutcome] = useState<{ ok: boolean; text: string }>();
  const hydrated = useSyncExternalStore(
    never,
    () => true,
    () => false,
  );

  function submit(form: HTMLFormElement) {
    if (pending) return;
    const data = new FormData(form);
    setOutcome(undefined);
    startTransition(async () => {
      const problem = await props
        .send((name) => String(data.get(name) ?? ""))
        .then(({ error }) => error && messageFor(error))
        .catch(() => "We could not reach the server. Check your connection and try again.");
      // A transition again, so that the button stays busy until any navigation has finished.
      startTransition(() => {
        if (problem) return setOutcome({ ok: false, text: problem });
        if (props.success) setOutcome({ ok: true, text: props.success });
        props.onSuccess?.(form);
      });
    });
  }

  return (
    // Until React takes over, the browser would submit this itself, and a GET would put the
    // password in the URL. So the button starts disabled, and the method is POST regardless.
    <form
      method="post"
      className="grid gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      {props.children}
      {outcome && (
        <Alert variant={outcome.ok ? "success" : "destructive"}>
          <AlertDescription>{outcome.text}</AlertDescription>
        </Alert>
      )}
      <noscript className="text-sm text-muted-foreground">This form needs JavaScript.</noscript>
      <div className={cn("flex flex-wrap gap-2", props.actionsClassName)}>
        {props.secondary}
        {/* Not `disabled` while pending, which would drop the keyboard's focus. */}
        <Button type="submit" variant={props.variant} disabled={!hydrated} aria-disabled={pending}>
          {pending && <LoaderCircle aria-hidden className="motion-safe:animate-spin" />}
          {pending ? props.pendingLabel : props.label}
        </Button>
      </div>
    </form>
  );
}
