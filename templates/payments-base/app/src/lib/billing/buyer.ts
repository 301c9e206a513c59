import "server-only";
import type { Account } from "@/lib/plan-limits/types";
import type { Plan, Price } from "./plan-types";
import { paidPlans } from "./plans";
import { findByKey } from "./prices";
import { currentSubscription, grantedPlan } from "./subscriptions";
import { managesBilling, teamsOwnedBy } from "./teams";
import { mayStartTrial } from "./trial";

/** What decides the buttons for a signed-in user, on their own billing page or on a team's. */
export type Buyer = {
  teamId?: string;
  /** The price that the account itself pays. A user who has their plan through a team has none. */
  paying?: { plan: Plan; price: Price };
  canPay: boolean;
  hasTrial: boolean;
  /** The teams for which this user could buy instead. */
  ownedTeams: { id: string; name: string; hasTrial: boolean }[];
};

export async function buyerOf(userId: string, teamId?: string): Promise<Buyer> {
  const account: Account = teamId ? { teamId } : userId;
  const own = await currentSubscription(account);
  const ownedTeams: Buyer["ownedTeams"] = [];
  for (const { id, name } of teamId ? [] : await teamsOwnedBy(userId)) {
    ownedTeams.push({ id, name, hasTrial: await mayStartTrial(userId, { teamId: id }) });
  }
  return {
    teamId,
    paying: own && grantedPlan(own) && findByKey(paidPlans, own.lookupKey),
    canPay: await managesBilling(userId, account),
    hasTrial: await mayStartTrial(userId, account),
    ownedTeams,
  };
}
