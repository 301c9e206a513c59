"use client";

import { type ComponentProps, startTransition, useState } from "react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { ActionForm, type ActionFormProps } from "@/components/forms/action-form";
import { authClient } from "@/lib/auth/client";
import type { Outcome } from "@/lib/auth/input";
import { type AuthError, messageFor } from "@/lib/auth/messages";
import { withNext } from "@/lib/auth/redirects";
import { leave } from "./leave";
import { LockoutLinks } from "./lockout-links";

type Answer<Data> = { data?: Data | null; error: AuthError | null };

type Request<Data> = {
  /** Makes the request. `field` gives the value of an input by its name. */
  send(field: (name: string) => string): Promise<Answer<Data>>;
  /** Is given the server's answer, unless that is an error. */
  onAnswer?(data: Data): void;
  success?: string;
  /** This form's own words for some error codes. */
  messages?: Record<string, string>;
};

const signInAgain = {
  label: "Sign in again",
  pendingLabel: "Signing out…",
  variant: "default",
  onSuccess: () => leave(withNext("/sign-in", window.location.pathname)),
  async action(): Promise<Outcome> {
    const { error } = await authClient.signOut();
    return error ? { error: messageFor(error) } : {};
  },
} as const;

/** The form's props. After a refusal that asks for a recent sign-in, its button starts one. */
function useRequest<Data>({ send, onAnswer, success, messages }: Request<Data>) {
  const [code, setCode] = useState<string>();

  async function action(fields: FormData): Promise<Outcome> {
    const { data, error } = await send((name) => String(fields.get(name) ?? ""));
    setCode(error?.code);
    if (error) return { error: messageFor(error, messages) };
    // A transition, so that the button stays busy until any navigation has finished.
    if (data) startTransition(() => onAnswer?.(data));
    return { success };
  }

  return { code, form: code === "SIGN_IN_AGAIN" ? signInAgain : { action } };
}

/** A form that talks to Better Auth. */
export function AuthForm<Data>(props: Request<Data> & Omit<ActionFormProps, "action">) {
  const { code, form } = useRequest(props);
  return (
    <>
      <ActionForm {...props} {...form} />
      {code === "LOCKED_OUT" && <LockoutLinks />}
    </>
  );
}

type DialogProps = Omit<ComponentProps<typeof ActionDialog>, "action">;

/** The same form, in a dialog that a button opens. */
export function AuthDialog<Data>(props: Request<Data> & DialogProps) {
  return <ActionDialog variant="default" {...props} {...useRequest(props).form} />;
}
