import type { Metadata } from "next";
import { BillingNotice } from "@/components/billing/billing-notice";
import { PlanGrid } from "@/components/billing/plan-grid";
import { SubscriptionBar } from "@/components/billing/subscription-bar";
import { PageHeader } from "@/components/page-header";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { requireUser } from "@/lib/auth/session";
import { findCustomerId } from "@/lib/billing/customers";
import { currentPlan } from "@/lib/billing/subscriptions";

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
      {customerId && <SubscriptionBar userId={user.id} />}
      <PlanGrid current={plan} />
    </>
  );
}
