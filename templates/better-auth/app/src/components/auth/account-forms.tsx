"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { Button } from "@/components/ui/button";
import { authClient } from "@/lib/auth/client";
import { AuthDialog, AuthForm } from "./auth-form";
import { EmailField, NameField, PasswordField } from "./fields";
import { leave } from "./leave";

export function ProfileForm({ name, email }: { name: string; email: string }) {
  const router = useRouter();
  return (
    <AuthForm
      label="Save name"
      pendingLabel="Saving…"
      success="Your name is saved."
      send={(field) => authClient.updateUser({ name: field("name").trim() })}
      onSuccess={() => router.refresh()}
    >
      <NameField defaultValue={name} />
      <EmailField
        value={email}
        disabled
        hint={
          <Link href="/settings/email" className="text-primary underline underline-offset-4">
            Change your email
          </Link>
        }
      />
    </AuthForm>
  );
}

export function SignOutOthersForm() {
  const router = useRouter();
  return (
    <AuthForm
      label="Sign out other devices"
      pendingLabel="Signing out…"
      variant="outline"
      send={() => authClient.revokeOtherSessions()}
      onSuccess={() => router.refresh()}
    />
  );
}

export function DeleteAccountForm({ hasPassword }: { hasPassword: boolean }) {
  return (
    <AuthDialog
      trigger={<Button variant="destructive">Delete account</Button>}
      title="Delete your account?"
      description={`This cannot be undone.${hasPassword ? " Enter your password to confirm." : ""}`}
      label="Delete for good"
      pendingLabel="Deleting…"
      variant="destructive"
      send={(field) => authClient.deleteUser({ password: field("password") })}
      onSuccess={() => leave("/sign-in?done=deleted")}
    >
      {hasPassword && <PasswordField />}
    </AuthDialog>
  );
}
