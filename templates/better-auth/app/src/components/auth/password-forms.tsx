"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { authClient } from "@/lib/auth/client";
import { nextParameter, safeNext, withNext } from "@/lib/auth/redirects";
import { AuthForm } from "./auth-form";
import { EmailField, NameField, NewPasswordField, PasswordField } from "./fields";

/** Goes on to `next` with a session, and without one to the page that waits for the emailed link. */
function useContinue(next: string) {
  const router = useRouter();
  return ({ token }: { token: string | null }) => {
    if (!token) return router.push(withNext("/check-email", next));
    router.replace(safeNext(next));
    // Forgets the pages that were rendered for a visitor.
    router.refresh();
  };
}

async function signIn(email: string, password: string, next: string) {
  const answer = await authClient.signIn.email({ email, password }, { query: nextParameter(next) });
  // Not an error to the user: the password was right, and a link has been sent.
  return answer.error?.code === "EMAIL_NOT_VERIFIED"
    ? { data: { token: null }, error: null }
    : answer;
}

export function PasswordSignInForm({ next }: { next: string }) {
  return (
    <AuthForm
      label="Sign in"
      pendingLabel="Signing in…"
      actionsClassName="grid"
      send={(field) => signIn(field("email"), field("password"), next)}
      onAnswer={useContinue(next)}
    >
      <EmailField />
      <PasswordField />
      <Link
        href={withNext("/forgot-password", next)}
        className="justify-self-start text-sm text-primary hover:underline"
      >
        Forgot your password?
      </Link>
    </AuthForm>
  );
}

export function PasswordSignUpForm({ next }: { next: string }) {
  return (
    <AuthForm
      label="Create account"
      pendingLabel="Creating account…"
      actionsClassName="grid"
      send={(field) =>
        authClient.signUp.email(
          {
            name: field("name").trim(),
            email: field("email"),
            password: field("password"),
          },
          { query: nextParameter(next) },
        )
      }
      onAnswer={useContinue(next)}
    >
      <NameField />
      <EmailField />
      <NewPasswordField label="Password" name="password" />
    </AuthForm>
  );
}
