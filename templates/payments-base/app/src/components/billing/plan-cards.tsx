import { Check } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import {
  Card,
  CardAction,
  CardContent,
  CardDescription,
  CardFooter,
  CardHeader,
  CardTitle,
} from "@/components/ui/card";
import { getUser } from "@/lib/auth/session";
import { type Buyer, buyerOf } from "@/lib/billing/buyer";
import type { Plan } from "@/lib/billing/plan-types";
import { freePlan, paidPlans } from "@/lib/billing/plans";
import { describeLimits } from "@/lib/billing/wording";
import { cn } from "@/lib/utils";
import { IntervalSwitch } from "./interval-switch";
import { PlanAction, PlanPrice } from "./plan-parts";

/** Every plan, for a visitor, for the signed-in user, or for a team that the page has checked. */
export async function PlanCards({ current, teamId }: { current?: Plan; teamId?: string }) {
  const user = await getUser();
  const buyer = user ? await buyerOf(user.id, teamId) : undefined;
  return (
    <IntervalSwitch
      initial={buyer?.paying?.price.interval}
      hidden={!paidPlans.some((plan) => plan.yearlyPrice)}
    >
      <div className="grid gap-stack md:grid-cols-[repeat(auto-fit,minmax(13rem,1fr))]">
        {[freePlan, ...paidPlans].map((plan) => (
          <PlanCard key={plan.id} plan={plan} buyer={buyer} isCurrent={plan.id === current?.id} />
        ))}
      </div>
    </IntervalSwitch>
  );
}

function PlanCard({ plan, buyer, isCurrent }: { plan: Plan; buyer?: Buyer; isCurrent: boolean }) {
  return (
    <Card className={cn(plan.highlighted && "border-primary shadow-raised")}>
      <CardHeader>
        <CardTitle asChild>
          <h2>{plan.name}</h2>
        </CardTitle>
        {plan.highlighted && (
          <CardAction className="row-span-1">
            <Badge>Recommended</Badge>
          </CardAction>
        )}
        <CardDescription className="col-span-full">{plan.description}</CardDescription>
      </CardHeader>
      <CardContent className="flex-1 space-y-4">
        <PlanPrice plan={plan} buyer={buyer} />
        <ul className="space-y-2.5 text-sm">
          {[...new Set([...plan.features, ...describeLimits(plan)])].map((line) => (
            <li key={line} className="flex gap-2.5">
              <Check aria-hidden className="mt-0.5 size-4 shrink-0 text-primary" />
              {line}
            </li>
          ))}
        </ul>
      </CardContent>
      <CardFooter>
        <PlanAction plan={plan} buyer={buyer} isCurrent={isCurrent} />
      </CardFooter>
    </Card>
  );
}
