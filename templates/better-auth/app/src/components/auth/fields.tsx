import { type ComponentProps, type ReactNode, useId } from "react";
import { Input } from "@/components/ui/input";
import { Label } from "@/components/ui/label";
import { limits } from "@/lib/auth/limits";

type Props = ComponentProps<typeof Input> & { label: string; hint?: ReactNode };

export function Field({ label, hint, ...input }: Props) {
  const id = useId();
  return (
    <div className="grid gap-2">
      <Label htmlFor={id}>{label}</Label>
      <Input id={id} required aria-describedby={hint ? `${id}-hint` : undefined} {...input} />
      {hint && (
        <p id={`${id}-hint`} className="text-sm text-muted-foreground">
          {hint}
        </p>
      )}
    </div>
  );
}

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
