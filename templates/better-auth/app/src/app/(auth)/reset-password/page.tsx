import type { Metadata } from "next";
import { AuthCard } from "@/components/auth/auth-card";
import { ResetPasswordForm } from "@/components/auth/entry-forms";

export const metadata: Metadata = { title: "Choose a new password", robots: { index: false } };

export default function ResetPasswordPage() {
  return (
    <AuthCard
      title="Choose a new password"
      description="This signs you out on every device."
      alternative={{
        prompt: "Link expired?",
        label: "Ask for a new one",
        href: "/forgot-password",
      }}
    >
      <ResetPasswordForm />
    </AuthCard>
  );
}
