import type { Metadata } from "next";
import { BillingNotice } from "@/components/billing/billing-notice";
import { CheckoutNotice } from "@/components/billing/checkout-notice";
import { ChosenPlan } from "@/components/billing/chosen-plan";
import { PlanGrid } from "@/components/billing/plan-grid";
import { SubscriptionBar } from "@/components/billing/subscription-bar";
import { TeamPlans } from "@/components/billing/team-plans";
import { PageHeader } from "@/components/page-header";
import { requireUser } from "@/lib/auth/session";
import { findCustomerId } from "@/lib/billing/customers";
import { billingPath } from "@/lib/billing/paths";
import { paidPlans } from "@/lib/billing/plans";
import { currentPlan } from "@/lib/billing/subscriptions";

export const metadata: Metadata = { title: "Billing" };

export default async function BillingPage({ searchParams }: PageProps<"/billing">) {
  const query = await searchParams;
  const chosen = paidPlans.find(({ id }) => id === query.plan);
  const interval = query.interval === "year" ? "year" : undefined;
  const user = await requireUser(billingPath(chosen, interval));
  const [plan, customerId] = await Promise.all([currentPlan(user.id), findCustomerId(user.id)]);

  return (
    <>
      <PageHeader title="Billing" description="Your plan, payment method and invoices." />
      <BillingNotice />
      {query.from === "checkout" && <CheckoutNotice userId={user.id} />}
      {chosen && <ChosenPlan plan={chosen} interval={interval} />}
      {customerId && <SubscriptionBar userId={user.id} />}
      <TeamPlans userId={user.id} />
      <PlanGrid current={plan} />
    </>
  );
}
