import { Alert, AlertDescription } from "@/components/ui/alert";
import { isAwaitingSubscription } from "@/lib/billing/checkout";
import { currentSubscription, grantedPlan, isInGoodStanding } from "@/lib/billing/subscriptions";
import { wasTrialRefused } from "@/lib/billing/trial";

/**
 * For a user who is back from checkout. That address stays in their history, so it says nothing
 * once the subscription has been cancelled or has failed: the bar below describes that.
 */
export async function CheckoutNotice(props: { userId: string } | { teamId: string }) {
  const account = "userId" in props ? props.userId : props;
  const subscription = await currentSubscription(account);
  const plan = grantedPlan(subscription);
  if (subscription && plan && isInGoodStanding(subscription) && !subscription.cancelAt) {
    return (
      <Alert variant="success" role="status">
        <AlertDescription>
          Thank you. {"userId" in props ? "You are" : "The team is"} now on {plan.name}.
        </AlertDescription>
      </Alert>
    );
  }
  if (subscription) return null;
  const isAwaiting = await isAwaitingSubscription(account);
  if (!isAwaiting && !(await wasTrialRefused(account))) return null;
  return (
    <Alert role="status">
      <AlertDescription>
        {isAwaiting
          ? "Your payment is not confirmed yet. Reload this page in a moment."
          : "You have had your free trial already, so this one was cancelled and you were not charged. Choose a plan to subscribe without one."}
      </AlertDescription>
    </Alert>
  );
}
