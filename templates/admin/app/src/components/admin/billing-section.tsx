import { ActionDialog } from "@/components/forms/action-dialog";
import { Section } from "@/components/forms/section";
import { accountBilling } from "@/generated/account-billing";
import { endSubscription } from "@/lib/admin/actions";
import type { UserRow } from "@/lib/admin/users";
import { ReasonField } from "./reason-field";

/** A user's plan, and a way to end it. In an app with no billing it shows nothing. */
export async function BillingSection({ user }: { user: UserRow }) {
  const [billing] = accountBilling;
  if (!billing) return null;
  const { plan, subscriptions, canEnd } = await billing.describe(user.id);
  return (
    <Section
      title="Billing"
      description="A suspension does not stop the charges. The user can still cancel, and so can you."
    >
      <div className="grid justify-items-start gap-3 text-sm">
        <p className="font-medium">Plan: {plan}</p>
        {subscriptions.map((line) => (
          <p key={line} className="text-muted-foreground wrap-anywhere">
            {line}
          </p>
        ))}
        {subscriptions.length === 0 && <p className="text-muted-foreground">No subscription.</p>}
        {canEnd && (
          <ActionDialog
            trigger="End subscription"
            title={`End the subscription of ${user.email}?`}
            description="They lose the plan now and are not charged again. Nothing is refunded, and it cannot be undone."
            label="End it now"
            pendingLabel="Ending…"
            action={endSubscription.bind(null, user.id)}
          >
            <ReasonField />
          </ActionDialog>
        )}
      </div>
    </Section>
  );
}
