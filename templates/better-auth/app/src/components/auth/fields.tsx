import type { ComponentProps } from "react";
import { Field } from "@/components/forms/fields";
import { limits } from "@/lib/auth/limits";

// For pages that an update left alone, which import it from here.
export { Field };

type Props = ComponentProps<typeof Field>;

export function NameField(props: Partial<Props>) {
  return (
    <Field label="Name" name="name" autoComplete="name" maxLength={limits.nameMax} {...props} />
  );
}

export function EmailField(props: Partial<Props>) {
  return <Field label="Email" name="email" type="email" autoComplete="username" {...props} />;
}

export function PasswordField(props: Partial<Props>) {
  return (
    <Field
      label="Password"
      name="password"
      type="password"
      autoComplete="current-password"
      {...props}
    />
  );
}

export function NewPasswordField(props: Partial<Props>) {
  return (
    <Field
      label="New password"
      name="newPassword"
      type="password"
      autoComplete="new-password"
      minLength={limits.passwordMin}
      hint={`At least ${limits.passwordMin} characters.`}
      {...props}
    />
  );
}
