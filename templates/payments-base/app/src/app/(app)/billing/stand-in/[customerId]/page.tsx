import type { Metadata } from "next";
import Link from "next/link";
import { StandInCheckout, StandInPortal } from "@/components/billing/stand-in";
import { PageHeader } from "@/components/page-header";
import { Button } from "@/components/ui/button";
import { provider } from "@/generated/payment-provider";
import { requireUser } from "@/lib/auth/session";
import { billingPathOf } from "@/lib/billing/paths";
import { paidPlans } from "@/lib/billing/plans";
import { findByKey } from "@/lib/billing/prices";
import { requireStandInCustomer } from "@/lib/billing/stand-in/visit";
import { seatsOf } from "@/lib/billing/teams";
import { mayStartTrial } from "@/lib/billing/trial";

export const metadata: Metadata = { title: "Test billing" };

export default async function StandInPage(props: PageProps<"/billing/stand-in/[customerId]">) {
  const user = await requireUser("/billing");
  const [{ customerId }, { price }] = await Promise.all([props.params, props.searchParams]);
  const { account, subscription } = await requireStandInCustomer(user.id, customerId);
  const chosen = !subscription && findByKey(paidPlans, String(price));

  return (
    <>
      <PageHeader
        title={chosen ? "Test checkout" : "Test billing portal"}
        description={`This page stands in for ${provider.name} on your machine. No money moves.`}
      >
        <Button asChild variant="outline">
          <Link href={billingPathOf(account)}>Back to billing</Link>
        </Button>
      </PageHeader>
      {chosen ? (
        <StandInCheckout
          customerId={customerId}
          seats={await seatsOf(account)}
          hasTrial={await mayStartTrial(user.id, account)}
          {...chosen}
        />
      ) : (
        <StandInPortal subscription={subscription} />
      )}
    </>
  );
}
