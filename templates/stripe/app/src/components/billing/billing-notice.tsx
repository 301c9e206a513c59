import { SetupNotice } from "@/components/setup-notice";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { isLocal } from "@/lib/is-local";
import { missingStripeKeys } from "@/lib/stripe/client";

/** While Stripe has no keys: which ones, for a developer, and one plain line for a customer. */
export function BillingNotice() {
  const keys = missingStripeKeys();
  if (keys.length === 0) return null;
  if (isLocal()) return <SetupNotice service="Stripe" keys={keys} />;
  return (
    <Alert role="status">
      <AlertDescription>Paid plans are not available yet.</AlertDescription>
    </Alert>
  );
}
