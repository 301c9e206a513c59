import { findCustomer } from "@/lib/billing/customers";
import { standingFor } from "@/lib/billing/standing";
import { currentSubscription, grantedPlan } from "@/lib/billing/subscriptions";
import { hasWrongQuantity, syncTeamLater } from "@/lib/billing/team-sync";
import { seatsOf } from "@/lib/billing/teams";
import { PortalButton, StandingCard } from "./subscription-bar";

/** A team's plan. Only its owners see its seats and the way to its invoices. */
export async function TeamBilling({ teamId, isOwner }: { teamId: string; isOwner: boolean }) {
  const account = { teamId };
  const [standing, customer, row, members] = await Promise.all([
    standingFor(account),
    findCustomer(account),
    currentSubscription(account),
    seatsOf(account),
  ]);
  const isBehind = row !== undefined && hasWrongQuantity(row, members);
  if (customer?.retryAt || isBehind) syncTeamLater(teamId);

  if (!isOwner) {
    const detail = "Every member has this plan. Only an owner of the team can change it.";
    return <StandingCard title="Team plan" name={standing.name} detail={detail} />;
  }
  const notes = [standing.detail];
  if (row?.perSeat && grantedPlan(row)) {
    notes.push(`Billed for ${row.quantity} ${row.quantity === 1 ? "seat" : "seats"}.`);
    if (isBehind && !row.cancelAt) notes.push(`This is being changed to ${members}.`);
  }
  return (
    <StandingCard title="Team plan" {...standing} detail={notes.join(" ")}>
      {customer && <PortalButton teamId={teamId} />}
    </StandingCard>
  );
}
