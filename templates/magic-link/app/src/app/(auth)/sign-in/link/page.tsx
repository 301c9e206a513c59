import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { AuthCard } from "@/components/auth/auth-card";
import { AskForLinkForm } from "@/components/magic-link/forms";
import { safeNext, withNext } from "@/lib/auth/redirects";
import { getUser } from "@/lib/auth/session";

export const metadata: Metadata = { title: "Sign in with a link" };

export default async function AskForLinkPage({ searchParams }: PageProps<"/sign-in/link">) {
  const next = safeNext((await searchParams).next);
  if (await getUser()) redirect(next);

  return (
    <AuthCard
      title="Sign in with a link"
      description="We email you one. If you are new here, it makes your account."
      alternative={{ prompt: "Another way?", label: "Go back", href: withNext("/sign-in", next) }}
    >
      <AskForLinkForm next={next} />
    </AuthCard>
  );
}
