"use client";

import { startTransition, useState } from "react";
import { ActionForm, type ActionFormProps } from "@/components/forms/action-form";
import { type AuthError, messageFor } from "@/lib/auth/messages";
import { LockoutLinks } from "./lockout-links";

type Answer<Data> = { data?: Data | null; error: AuthError | null };

type Props<Data> = Omit<ActionFormProps, "action"> & {
  /** Makes the request. `field` gives the value of an input by its name. */
  send(field: (name: string) => string): Promise<Answer<Data>>;
  /** Is given the server's answer, unless that is an error. */
  onAnswer?(data: Data): void;
  success?: string;
  /** This form's own words for some error codes. */
  messages?: Record<string, string>;
};

/** A form that talks to Better Auth. */
export function AuthForm<Data>({ send, onAnswer, success, messages, ...props }: Props<Data>) {
  const [isLockedOut, setIsLockedOut] = useState(false);

  async function action(fields: FormData) {
    const { data, error } = await send((name) => String(fields.get(name) ?? ""));
    setIsLockedOut(error?.code === "LOCKED_OUT");
    if (error) return { error: messageFor(error, messages) };
    // A transition, so that the button stays busy until any navigation has finished.
    if (data) startTransition(() => onAnswer?.(data));
    return { success };
  }

  return (
    <>
      <ActionForm action={action} {...props} />
      {isLockedOut && <LockoutLinks />}
    </>
  );
}
