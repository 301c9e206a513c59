"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { authClient } from "@/lib/auth/client";
import { safeNext } from "@/lib/auth/redirects";
import { AuthForm } from "./auth-form";
import { EmailField, NameField, NewPasswordField, PasswordField } from "./fields";

function useContinue(next: string) {
  const router = useRouter();
  return () => {
    router.replace(safeNext(next));
    // Forgets the pages that were rendered for a visitor.
    router.refresh();
  };
}

export function SignInForm({ next }: { next: string }) {
  return (
    <AuthForm
      label="Sign in"
      pendingLabel="Signing in…"
      actionsClassName="grid"
      send={(field) =>
        authClient.signIn.email({ email: field("email"), password: field("password") })
      }
      onSuccess={useContinue(next)}
    >
      <EmailField />
      <PasswordField />
      <Link
        href="/forgot-password"
        className="justify-self-start text-sm text-primary hover:underline"
      >
        Forgot your password?
      </Link>
    </AuthForm>
  );
}

export function SignUpForm({ next }: { next: string }) {
  return (
    <AuthForm
      label="Create account"
      pendingLabel="Creating account…"
      actionsClassName="grid"
      send={(field) =>
        authClient.signUp.email({
          name: field("name").trim(),
          email: field("email"),
          password: field("password"),
        })
      }
      onSuccess={useContinue(next)}
    >
      <NameField />
      <EmailField />
      <NewPasswordField label="Password" name="password" />
    </AuthForm>
  );
}

export function ForgotPasswordForm() {
  return (
    <AuthForm
      label="Send reset link"
      pendingLabel="Sending…"
      actionsClassName="grid"
      success="If that email has an account, a link is on its way. It works for an hour."
      send={(field) => authClient.requestPasswordReset({ email: field("email") })}
    >
      <EmailField />
    </AuthForm>
  );
}

export function ResetPasswordForm() {
  return (
    <AuthForm
      label="Set password"
      pendingLabel="Saving…"
      actionsClassName="grid"
      send={(field) =>
        authClient.resetPassword({
          newPassword: field("newPassword"),
          token: new URLSearchParams(window.location.hash.slice(1)).get("token") ?? "",
        })
      }
      // A full load: the reset ended every session, including any that this tab remembers.
      onSuccess={() => window.location.replace("/sign-in?done=reset")}
    >
      <NewPasswordField />
    </AuthForm>
  );
}
