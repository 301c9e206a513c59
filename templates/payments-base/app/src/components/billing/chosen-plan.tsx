import Link from "next/link";
import { Button } from "@/components/ui/button";
import { Card, CardContent } from "@/components/ui/card";
import { requireUser } from "@/lib/auth/session";
import { buyerOf } from "@/lib/billing/buyer";
import type { Interval, PaidPlan } from "@/lib/billing/plan-types";
import { priceFor } from "@/lib/billing/prices";
import { isBillingReady } from "@/lib/billing/ready";
import { hasTeams } from "@/lib/billing/teams";
import { describeOffer } from "@/lib/billing/wording";
import { BillingButton } from "./billing-button";

/** The plan that somebody picked on the pricing page, or was offered at a limit. */
export async function ChosenPlan({ plan, interval }: { plan: PaidPlan; interval?: Interval }) {
  const buyer = await buyerOf((await requireUser("/billing")).id);
  const { paying, ownedTeams } = buyer;
  if (paying?.plan.id === plan.id) return null;
  const price = priceFor(plan, interval);
  const order = { plan: plan.id, interval: price.interval, disabled: !isBillingReady() };
  const ownsTeams = ownedTeams.length > 0;
  const alone = paying ? "Change your plan" : "Continue to checkout";

  return (
    <Card className="border-primary">
      <CardContent className="flex flex-wrap items-center justify-between gap-4">
        <div className="space-y-1.5">
          <h2 className="font-heading text-heading">You chose {plan.name}</h2>
          <p className="text-sm text-muted-foreground">
            {describeOffer(plan, price, buyer)}{" "}
            {ownsTeams ? "Who is it for?" : "You confirm it on the next page."}
          </p>
        </div>
        <div className="flex min-w-0 flex-wrap gap-2 *:w-auto *:max-w-full">
          {ownedTeams.map(({ id, name }) => (
            <BillingButton key={id} teamId={id} className="max-w-narrow" {...order}>
              <span className="truncate">For {name}</span>
            </BillingButton>
          ))}
          <BillingButton variant={ownsTeams ? "outline" : "default"} {...order}>
            {ownsTeams ? "Only for me" : alone}
          </BillingButton>
          {hasTeams() && !ownsTeams && (
            <Button asChild variant="outline">
              <Link href="/teams">Create a team to buy it for</Link>
            </Button>
          )}
        </div>
      </CardContent>
    </Card>
  );
}
