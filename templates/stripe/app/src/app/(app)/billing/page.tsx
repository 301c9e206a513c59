import type { Metadata } from "next";
import { BillingButton } from "@/components/billing/billing-button";
import { BillingNotice } from "@/components/billing/billing-notice";
import { PlanGrid } from "@/components/billing/plan-grid";
import { PlanSummary } from "@/components/billing/plan-summary";
import { PageHeader } from "@/components/page-header";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { requireUser } from "@/lib/auth/session";
import { isStripeReady } from "@/lib/stripe/client";
import { findCustomerId } from "@/lib/stripe/customers";
import { currentPlan } from "@/lib/stripe/subscriptions";

export const metadata: Metadata = { title: "Billing" };

export default async function BillingPage({ searchParams }: PageProps<"/billing">) {
  const user = await requireUser("/billing");
  const [plan, customerId] = await Promise.all([currentPlan(user.id), findCustomerId(user.id)]);
  const fromCheckout = (await searchParams).from === "checkout";

  return (
    <>
      <PageHeader title="Billing" description="Your plan, payment method and invoices." />
      <BillingNotice />
      {fromCheckout && (
        <Alert variant={plan.price ? "success" : "default"} role="status">
          <AlertDescription>
            {plan.price
              ? `Thank you. You are now on ${plan.name}.`
              : "Your payment is not confirmed yet. Reload this page in a moment."}
          </AlertDescription>
        </Alert>
      )}
      {customerId && (
        <PlanSummary
          userId={user.id}
          action={
            <BillingButton variant="outline" disabled={!isStripeReady()}>
              Manage billing
            </BillingButton>
          }
        />
      )}
      <PlanGrid current={plan} />
    </>
  );
}
