"use client";

import { LoaderCircle } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState, useTransition } from "react";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { UpgradeOffer } from "@/components/upgrade-offer";
import type { Outcome } from "@/lib/auth/input";
import { cn } from "@/lib/utils";
import { FieldErrors } from "./fields";
import { tryAction } from "./try-action";
import { useHydrated } from "./use-hydrated";

export type ActionFormProps = {
  action(data: FormData): Promise<Outcome>;
  onSuccess?(form: HTMLFormElement): void;
  /** Empties the fields after a success. After an error, or if edited in the meantime, they keep what was typed. */
  reset?: boolean;
  label: ReactNode;
  pendingLabel?: string;
  disabled?: boolean;
  variant?: "default" | "outline" | "destructive";
  /** Goes before the submit button, such as a way to cancel. */
  secondary?: ReactNode;
  className?: string;
  actionsClassName?: string;
  buttonClassName?: string;
  children?: ReactNode;
};

/** A form that calls a server action, with its pending state, its errors and its confirmation. */
export function ActionForm(props: ActionFormProps) {
  const [pending, startTransition] = useTransition();
  const [outcome, setOutcome] = useState<Outcome>({});
  const [fieldsShowError, setFieldsShowError] = useState(false);
  const ref = useRef<HTMLFormElement>(null);
  const editedSinceSubmit = useRef(new Set<EventTarget>());
  const hydrated = useHydrated();

  // The form shows the error itself unless a field does, which a hidden input cannot.
  useLayoutEffect(() => {
    const field =
      outcome.fieldErrors && ref.current?.querySelector<HTMLElement>("[aria-invalid=true]");
    field?.focus();
    setFieldsShowError(Boolean(field));
  }, [outcome]);

  function submit(form: HTMLFormElement) {
    if (pending) return;
    const data = new FormData(form);
    editedSinceSubmit.current.clear();
    setOutcome({});
    startTransition(async () => {
      const answer: Outcome = (await tryAction(() => props.action(data))) ?? {};
      // A transition again, so that the button stays busy until any navigation has finished.
      startTransition(() => {
        setOutcome(answer);
        if (answer.error || answer.fieldErrors) return;
        if (props.reset) resetExcept(form, editedSinceSubmit.current);
        props.onSuccess?.(form);
      });
    });
  }

  return (
    // Until React takes over, the browser would submit this itself, and a GET would put a
    // password in the URL. So the button starts disabled, and the method is POST regardless.
    <form
      ref={ref}
      method="post"
      className={cn("grid gap-4", props.className)}
      onInput={({ target }) => editedSinceSubmit.current.add(target)}
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      <FieldErrors value={outcome.fieldErrors}>{props.children}</FieldErrors>
      {!fieldsShowError && <Message {...outcome} />}
      <noscript className="text-sm text-muted-foreground">This form needs JavaScript.</noscript>
      <div className={cn("flex flex-wrap gap-2", props.actionsClassName)}>
        {props.secondary}
        {/* Not `disabled` while pending, which would drop the keyboard's focus. */}
        <Button
          type="submit"
          variant={props.variant}
          className={props.buttonClassName}
          disabled={!hydrated || props.disabled}
          aria-disabled={pending}
        >
          {pending && <LoaderCircle aria-hidden className="motion-safe:animate-spin" />}
          {(pending && props.pendingLabel) || props.label}
        </Button>
      </div>
    </form>
  );
}

/** Takes `kept` out of the form for the reset. Putting their values back would move the caret. */
function resetExcept(form: HTMLFormElement, kept: Set<EventTarget>): void {
  const fields = [...form.elements].filter((field) => kept.has(field));
  for (const field of fields) field.setAttribute("form", "");
  form.reset();
  for (const field of fields) field.removeAttribute("form");
}

function Message({
  fieldErrors = {},
  error = Object.values(fieldErrors)[0],
  upgrade,
  success,
}: Outcome) {
  if (error && upgrade) return <UpgradeOffer error={error} upgrade={upgrade} />;
  if (!error && !success) return null;
  return (
    <Alert variant={error ? "destructive" : "success"}>
      <AlertDescription className="whitespace-pre-line wrap-anywhere">
        {error || success}
      </AlertDescription>
    </Alert>
  );
}
