import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { AuthCard } from "@/components/auth/auth-card";
import { SignInForm } from "@/components/auth/entry-forms";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { safeNext, withNext } from "@/lib/auth/redirects";
import { getUser } from "@/lib/auth/session";

export const metadata: Metadata = { title: "Sign in" };

const confirmations = new Map<unknown, string>([
  ["reset", "Your password is changed. Sign in with the new one."],
  ["deleted", "Your account has been deleted."],
]);

export default async function SignInPage({ searchParams }: PageProps<"/sign-in">) {
  const query = await searchParams;
  const next = safeNext(query.next);
  if (await getUser()) redirect(next);
  const confirmation = confirmations.get(query.done);

  return (
    <AuthCard
      title="Sign in"
      description="Welcome back. Enter your email and password."
      alternative={{
        prompt: "New here?",
        label: "Create an account",
        href: withNext("/sign-up", next),
      }}
    >
      {confirmation && (
        <Alert variant="success" role="status">
          <AlertDescription>{confirmation}</AlertDescription>
        </Alert>
      )}
      <SignInForm next={next} />
    </AuthCard>
  );
}
