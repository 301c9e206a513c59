import { Badge } from "@/components/ui/badge";
import { Card, CardContent } from "@/components/ui/card";
import { isBillingReady } from "@/lib/billing/ready";
import { standingOf } from "@/lib/billing/standing";
import { currentSubscription } from "@/lib/billing/subscriptions";
import { BillingButton } from "./billing-button";

/** The state of a customer's subscription, and the way to their invoices and payment method. */
export async function SubscriptionBar({ userId }: { userId: string }) {
  const { name, detail, badge } = standingOf(await currentSubscription(userId));
  return (
    <Card>
      <CardContent className="flex flex-wrap items-center justify-between gap-4">
        <div className="space-y-1.5">
          <div className="flex flex-wrap items-center gap-3">
            <h2 className="font-heading text-heading">Your plan: {name}</h2>
            {badge && <Badge variant={badge.variant}>{badge.label}</Badge>}
          </div>
          <p className="text-sm text-muted-foreground">{detail}</p>
        </div>
        <div className="max-w-narrow">
          <BillingButton variant="outline" disabled={!isBillingReady()}>
            Manage billing
          </BillingButton>
        </div>
      </CardContent>
    </Card>
  );
}
