// The parts of a plan's card that depend on the billing period and on who is looking.
import Link from "next/link";
import { Button } from "@/components/ui/button";
import { withNext } from "@/lib/auth/redirects";
import type { Buyer } from "@/lib/billing/buyer";
import { formatMoney } from "@/lib/billing/money";
import { billingPath } from "@/lib/billing/paths";
import type { Interval, Plan } from "@/lib/billing/plan-types";
import { paidPlans } from "@/lib/billing/plans";
import { intervalNames, priceFor } from "@/lib/billing/prices";
import { isBillingReady } from "@/lib/billing/ready";
import { describePeriod } from "@/lib/billing/wording";
import { BillingButton } from "./billing-button";
import { ByInterval } from "./interval-switch";

/** `buyer` is undefined for a visitor. */
type Props = { plan: Plan; buyer: Buyer | undefined };
type ForInterval = Props & { interval: Interval };

export function PlanPrice(props: Props) {
  return (
    <ByInterval
      month={<PriceFor interval="month" {...props} />}
      year={<PriceFor interval="year" {...props} />}
    />
  );
}

export function PlanAction(props: Props & { isCurrent: boolean }) {
  return (
    <ByInterval
      month={<ActionFor interval="month" {...props} />}
      year={<ActionFor interval="year" {...props} />}
    />
  );
}

const shownPrice = (plan: Plan, interval: Interval) =>
  plan.price && priceFor({ ...plan, price: plan.price }, interval);

function PriceFor({ plan, buyer, interval }: ForInterval) {
  const price = shownPrice(plan, interval);
  const currency = price?.currency ?? paidPlans[0]?.price.currency ?? "usd";
  const saved =
    price && plan.price && price !== plan.price && 12 * plan.price.amount - price.amount;
  const notes = [
    plan.trialDays && (buyer?.hasTrial ?? true) && `${plan.trialDays}-day free trial.`,
    saved && saved > 0 && `Saves ${formatMoney(saved, currency)} a year.`,
  ];
  return (
    <div className="space-y-1">
      <p className="flex flex-wrap items-baseline gap-x-1.5">
        <span className="font-heading text-title">{formatMoney(price?.amount ?? 0, currency)}</span>
        {price && <span className="text-sm text-muted-foreground">{describePeriod(price)}</span>}
      </p>
      <p className="text-sm text-muted-foreground md:min-h-lh">{notes.filter(Boolean).join(" ")}</p>
    </div>
  );
}

function ActionFor({ plan, buyer, interval, isCurrent }: ForInterval & { isCurrent: boolean }) {
  const look = { variant: plan.highlighted ? "default" : "outline", className: "w-full" } as const;
  const price = shownPrice(plan, interval);
  const chosenPath = billingPath(plan, price?.interval);
  const link = (href: string) => (
    <Button asChild {...look}>
      <Link href={href}>{price ? `Choose ${plan.name}` : "Get started"}</Link>
    </Button>
  );
  if (!buyer) return link(price ? withNext("/sign-up", chosenPath) : "/sign-up");

  const { teamId, paying, canPay } = buyer;
  const isPaidFor = paying?.plan.id === plan.id;
  const otherInterval = canPay && isPaidFor && price?.interval !== paying.price.interval;
  if ((isPaidFor || isCurrent) && !otherInterval) {
    return (
      <p className="grid h-control w-full place-items-center rounded-control bg-muted text-sm font-medium">
        {teamId ? "The team's plan" : "Your plan"}
      </p>
    );
  }
  if (!canPay) return null;
  const button = { teamId, disabled: !isBillingReady(), ...look };
  // A subscriber changes or cancels their plan in the portal. The server says so if that cannot do it.
  if (paying) {
    const target = otherInterval && price ? intervalNames[price.interval] : plan.name;
    return (
      <BillingButton plan={price && plan.id} interval={price?.interval} {...button}>
        Switch to {target}
      </BillingButton>
    );
  }
  if (!price) return null;
  // The billing page asks whether it is for them or for a team.
  if (buyer.ownedTeams.length > 0) return link(chosenPath);
  return (
    <BillingButton plan={plan.id} interval={price.interval} {...button}>
      Choose {plan.name}
    </BillingButton>
  );
}
