import type { ResolvingMetadata } from "next";
import { BillingNotice } from "@/components/billing/billing-notice";
import { PlanGrid } from "@/components/billing/plan-grid";
import { getUser } from "@/lib/auth/session";
import { currentPlan } from "@/lib/billing/subscriptions";
import { withSocialPreview } from "@/lib/site/metadata";

export function generateMetadata(_: unknown, parent: ResolvingMetadata) {
  return withSocialPreview(parent, { title: "Pricing" });
}

export default async function PricingPage() {
  const user = await getUser();
  const current = user ? await currentPlan(user.id) : undefined;

  return (
    <div className="flex-1 bg-hero">
      <div className="page-container grid gap-stack py-section">
        <div className="mx-auto mb-6 max-w-reading space-y-4 text-center">
          <h1 className="font-heading text-display">Pricing</h1>
          <p className="text-lead text-muted-foreground">
            Start for free. Change or cancel your plan whenever you like.
          </p>
        </div>
        <PlanGrid current={current} />
        <BillingNotice />
      </div>
    </div>
  );
}
