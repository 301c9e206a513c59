import type { Metadata } from "next";
import { BillingNotice } from "@/components/billing/billing-notice";
import { CheckoutNotice } from "@/components/billing/checkout-notice";
import { PlanCards } from "@/components/billing/plan-cards";
import { TeamBilling } from "@/components/billing/team-billing";
import { currentPlan } from "@/lib/billing/subscriptions";
import { requireTeam } from "@/lib/teams/access";

export const metadata: Metadata = { title: "Team billing" };

export default async function TeamBillingPage(props: PageProps<"/teams/[teamId]/billing">) {
  const { teamId, role } = await requireTeam((await props.params).teamId, "member", "/billing");
  const fromCheckout = (await props.searchParams).from === "checkout";

  return (
    <>
      <BillingNotice />
      {fromCheckout && <CheckoutNotice teamId={teamId} />}
      <TeamBilling teamId={teamId} isOwner={role === "owner"} />
      <PlanCards current={await currentPlan({ teamId })} teamId={teamId} />
    </>
  );
}
