"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { authClient } from "@/lib/auth/client";
import { AuthDialog } from "./auth-form";
import { NewPasswordField, PasswordField } from "./fields";

/** Tells a password manager which entry this is. */
function Username({ email }: { email: string }) {
  return <input hidden readOnly autoComplete="username" value={email} />;
}

export function ChangePasswordDialog({ email }: { email: string }) {
  const [isChanged, setIsChanged] = useState(false);
  return (
    <>
      <AuthDialog
        trigger="Change"
        subject="Password"
        title="Change your password"
        description="This signs out your other devices."
        label="Change password"
        pendingLabel="Changing…"
        send={(field) => {
          setIsChanged(false);
          return authClient.changePassword({
            currentPassword: field("password"),
            newPassword: field("newPassword"),
            revokeOtherSessions: true,
          });
        }}
        onSuccess={() => setIsChanged(true)}
      >
        <Username email={email} />
        <PasswordField label="Current password" />
        <NewPasswordField />
      </AuthDialog>
      {isChanged && (
        <Alert variant="success" role="status" className="order-last">
          <AlertDescription>
            Your password is changed, and your other devices are signed out.
          </AlertDescription>
        </Alert>
      )}
    </>
  );
}

export function AddPasswordDialog({ email }: { email: string }) {
  const router = useRouter();
  return (
    <AuthDialog
      trigger="Add a password"
      title="Add a password"
      description="You can then sign in with it and your email address."
      label="Add password"
      pendingLabel="Adding…"
      send={(field) => authClient.ways.addPassword({ newPassword: field("newPassword") })}
      onSuccess={() => router.refresh()}
    >
      <Username email={email} />
      <NewPasswordField />
    </AuthDialog>
  );
}

export function RemoveWayDialog(props: { id: string; name: string; hasPassword: boolean }) {
  const router = useRouter();
  return (
    <AuthDialog
      trigger="Remove"
      subject={props.name}
      title="Remove this way to sign in?"
      description={`“${props.name}” will no longer let you in, and your other devices are signed out.`}
      label="Remove"
      pendingLabel="Removing…"
      variant="destructive"
      send={(field) => authClient.ways.remove({ id: props.id, password: field("password") })}
      onSuccess={() => router.refresh()}
    >
      {props.hasPassword && <PasswordField label="Current password" />}
    </AuthDialog>
  );
}
