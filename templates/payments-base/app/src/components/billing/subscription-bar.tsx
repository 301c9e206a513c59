import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card, CardContent } from "@/components/ui/card";
import { isBillingReady } from "@/lib/billing/ready";
import { type Standing, standingFor } from "@/lib/billing/standing";
import { BillingButton } from "./billing-button";

/** The state of a customer's subscription, and the way to their invoices and payment method. */
export async function SubscriptionBar({ userId }: { userId: string }) {
  return (
    <StandingCard title="Your plan" {...(await standingFor(userId))}>
      <PortalButton />
    </StandingCard>
  );
}

export function StandingCard(props: Standing & { title: string; children?: ReactNode }) {
  const { title, name, detail, badge, children } = props;
  return (
    <Card>
      <CardContent className="flex flex-wrap items-center justify-between gap-4">
        <div className="min-w-0 space-y-1.5 wrap-anywhere">
          <div className="flex flex-wrap items-center gap-3">
            <h2 className="font-heading text-heading">
              {title}: {name}
            </h2>
            {badge && <Badge variant={badge.variant}>{badge.label}</Badge>}
          </div>
          <p className="text-sm text-muted-foreground">{detail}</p>
        </div>
        {children && <div className="max-w-narrow">{children}</div>}
      </CardContent>
    </Card>
  );
}

export function PortalButton({ teamId }: { teamId?: string }) {
  return (
    <BillingButton teamId={teamId} variant="outline" disabled={!isBillingReady()}>
      Manage billing
    </BillingButton>
  );
}
