import type { Metadata } from "next";
import { AuthCard } from "@/components/auth/auth-card";
import { AcceptInvitation } from "@/components/teams/accept-invitation";
import { getUser } from "@/lib/auth/session";

export const metadata: Metadata = { title: "Join a team", robots: { index: false } };

export default async function InvitePage() {
  const user = await getUser();
  return (
    <AuthCard
      title="Join a team"
      description="Nothing happens until you accept."
      alternative={{ prompt: "Not for you?", label: "Go to the home page", href: "/" }}
    >
      <AcceptInvitation email={user?.email} />
    </AuthCard>
  );
}
