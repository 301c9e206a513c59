import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { AuthCard } from "@/components/auth/auth-card";
import { ActionDialog } from "@/components/forms/action-dialog";
import { getLockedOutUser } from "@/lib/auth/lockout-pass";
import { getUser } from "@/lib/auth/session";
import { cancelWhileLockedOut } from "@/lib/billing/actions";
import { renewalOf } from "@/lib/billing/cancel";

const title = "Cancel your subscription";
const signIn = { label: "Sign in", href: "/sign-in" };

export const metadata: Metadata = { title };

// For a suspended user, who cannot reach /billing. It leads to no portal and shows no invoice.
export default async function CancelSubscriptionPage() {
  if (await getUser()) redirect("/billing");
  const user = await getLockedOutUser();
  if (!user) {
    return (
      <AuthCard
        title={title}
        description="First show that the account is yours."
        alternative={{ ...signIn, prompt: "Ready?" }}
      >
        <p className="text-sm">
          Try to sign in. If the account is suspended, a link there brings you back to this page.
        </p>
      </AuthCard>
    );
  }

  const { summary, canCancel } = await renewalOf(user.id);
  return (
    <AuthCard
      title={title}
      description="This account is suspended. You can still stop paying for it."
      alternative={{ ...signIn, prompt: "Have another account?" }}
    >
      <p className="text-sm font-medium wrap-anywhere">{user.email}</p>
      <p role="status" className="text-sm wrap-anywhere">
        {summary}
      </p>
      {canCancel && (
        <ActionDialog
          trigger="Cancel subscription"
          title="Stop your subscription?"
          description="You will not be charged again. What you have already paid is not refunded."
          label="Stop subscription"
          pendingLabel="Stopping…"
          action={cancelWhileLockedOut.bind(null, user.id)}
        />
      )}
    </AuthCard>
  );
}
