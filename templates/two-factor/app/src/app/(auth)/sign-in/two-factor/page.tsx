import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { AuthCard } from "@/components/auth/auth-card";
import { CodeForm } from "@/components/two-factor/code-form";
import { safeNext, withNext } from "@/lib/auth/redirects";
import { getUser } from "@/lib/auth/session";

export const metadata: Metadata = { title: "Enter your code", robots: { index: false } };

export default async function TwoFactorPage({ searchParams }: PageProps<"/sign-in/two-factor">) {
  const next = safeNext((await searchParams).next);
  if (await getUser()) redirect(next);

  return (
    <AuthCard
      title="Enter your code"
      description="This account uses two-factor authentication."
      alternative={{
        prompt: "Not working?",
        label: "Start again",
        href: withNext("/sign-in", next),
      }}
    >
      <CodeForm next={next} />
    </AuthCard>
  );
}
