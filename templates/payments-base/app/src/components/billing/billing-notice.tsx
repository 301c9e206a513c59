import { Alert, AlertDescription, AlertTitle } from "@/components/ui/alert";
import { provider } from "@/generated/payment-provider";
import { isBillingReady, isStandInOn } from "@/lib/billing/ready";

/** While the provider has no keys: which ones, for a developer, and a plain line for a customer. */
export function BillingNotice() {
  if (isStandInOn()) {
    return (
      <Alert role="status">
        <AlertTitle>Payments are pretend</AlertTitle>
        <AlertDescription className="wrap-anywhere">
          A local stand-in does checkout, plan changes and cancellation. To use {provider.name}, set{" "}
          {provider.missingKeys().join(" and ")} in .env.local. See docs/onboard.md.
        </AlertDescription>
      </Alert>
    );
  }
  if (isBillingReady()) return null;
  return (
    <Alert role="status">
      <AlertDescription>Paid plans are not available yet.</AlertDescription>
    </Alert>
  );
}
