import type { Metadata } from "next";
import { AuthCard } from "@/components/auth/auth-card";
import { OpenMagicLink } from "@/components/magic-link/open-link";

export const metadata: Metadata = { title: "Sign in", robots: { index: false } };

export default function OpenLinkPage() {
  return (
    <AuthCard
      title="Sign in"
      description="With the link from your email."
      alternative={{ prompt: "Link expired?", label: "Ask for a new one", href: "/sign-in/link" }}
    >
      <OpenMagicLink />
    </AuthCard>
  );
}
