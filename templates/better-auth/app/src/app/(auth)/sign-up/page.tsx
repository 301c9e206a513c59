import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { AuthCard } from "@/components/auth/auth-card";
import { SignUpForm } from "@/components/auth/entry-forms";
import { safeNext, withNext } from "@/lib/auth/redirects";
import { getUser } from "@/lib/auth/session";

export const metadata: Metadata = { title: "Create your account" };

export default async function SignUpPage({ searchParams }: PageProps<"/sign-up">) {
  const next = safeNext((await searchParams).next);
  if (await getUser()) redirect(next);

  return (
    <AuthCard
      title="Create your account"
      description="Enter your details to get started."
      alternative={{
        prompt: "Already have an account?",
        label: "Sign in",
        href: withNext("/sign-in", next),
      }}
    >
      <SignUpForm next={next} />
    </AuthCard>
  );
}
