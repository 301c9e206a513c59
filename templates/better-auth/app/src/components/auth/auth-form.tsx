"use client";

import { type AuthError, messageFor } from "@/lib/auth/messages";
import { ActionForm, type ActionFormProps } from "./action-form";

type Props = Omit<ActionFormProps, "action"> & {
  /** Makes the request. `field` gives the value of an input by its name. */
  send(field: (name: string) => string): Promise<{ error: AuthError | null }>;
  success?: string;
};

/** A form that talks to Better Auth. */
export function AuthForm({ send, success, ...props }: Props) {
  async function action(data: FormData) {
    const { error } = await send((name) => String(data.get(name) ?? ""));
    return error ? { error: messageFor(error) } : { success };
  }
  return <ActionForm action={action} {...props} />;
}
