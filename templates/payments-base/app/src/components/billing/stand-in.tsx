import { ActionForm } from "@/components/forms/action-form";
import { Section } from "@/components/forms/section";
import { formatMoney } from "@/lib/billing/money";
import type { PaidPlan, Price } from "@/lib/billing/plan-types";
import { paidPlans } from "@/lib/billing/plans";
import { intervalNames, pricesOf } from "@/lib/billing/prices";
import type { Subscription } from "@/lib/billing/schema";
import { changeAtStandIn, payAtStandIn, switchAtStandIn } from "@/lib/billing/stand-in/actions";
import { changeNames, changes } from "@/lib/billing/stand-in/changes";
import { standingOf } from "@/lib/billing/standing";
import { describePrice } from "@/lib/billing/wording";

type Order = { customerId: string; plan: PaidPlan; price: Price; seats: number; hasTrial: boolean };

export function StandInCheckout({ customerId, plan, price, seats, hasTrial }: Order) {
  const trialDays = hasTrial && plan.trialDays;
  const quantity = price.perSeat ? seats : 1;
  return (
    <Section
      title={`${plan.name}, ${intervalNames[price.interval]}`}
      description={plan.description}
    >
      <ActionForm
        action={payAtStandIn.bind(null, customerId, price.lookupKey)}
        label={trialDays ? "Start the trial" : "Pretend to pay"}
      >
        <p className="text-sm">
          <span className="font-heading text-title">
            {formatMoney(price.amount * quantity, price.currency)}
          </span>{" "}
          per {price.interval}
          {quantity > 1 && ` for ${quantity} members`}
          {trialDays ? `, after a ${trialDays}-day free trial.` : "."}
        </p>
      </ActionForm>
    </Section>
  );
}

export function StandInPortal({ subscription }: { subscription: Subscription | undefined }) {
  if (!subscription) return <p role="status">There is no subscription.</p>;
  const { customerId, lookupKey } = subscription;
  const { name, detail } = standingOf(subscription);
  return (
    <>
      <Section title={`Subscription: ${name}`} description={<span role="status">{detail}</span>}>
        <div className="flex flex-wrap gap-2">
          {changeNames
            .filter((change) => changes[change].isOffered(subscription))
            .map((change) => (
              <ActionForm
                key={change}
                action={changeAtStandIn.bind(null, customerId, change)}
                label={changes[change].label}
                variant="outline"
              />
            ))}
        </div>
      </Section>
      <Section title="Change plan" description="The change applies at once.">
        <ul className="divide-y text-sm">
          {paidPlans.flatMap((plan) =>
            pricesOf(plan).map((price) => (
              <li
                key={price.lookupKey}
                className="flex flex-wrap items-center justify-between gap-2 py-3 first:pt-0 last:pb-0"
              >
                <p>
                  <span className="font-medium">{plan.name}</span>, {describePrice(price)}
                </p>
                {price.lookupKey === lookupKey ? (
                  <p className="text-muted-foreground">Current</p>
                ) : (
                  <ActionForm
                    action={switchAtStandIn.bind(null, customerId, price.lookupKey)}
                    label={`Switch to ${plan.name} ${intervalNames[price.interval]}`}
                    variant="outline"
                  />
                )}
              </li>
            )),
          )}
        </ul>
      </Section>
    </>
  );
}
