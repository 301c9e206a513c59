import "server-only";
import { desc, eq, inArray, type SQL, sql } from "drizzle-orm";
import { provider as vendor } from "@/generated/payment-provider";
import { getDb } from "@/lib/db";
import type { Account } from "@/lib/plan-limits/types";
import type { PaidPlan, Plan } from "./plan-types";
import { freePlan, paidPlans } from "./plans";
import { findByKey } from "./prices";
import { providersInUse } from "./ready";
import { type BillingTables, billingTables, type Subscription } from "./schema";
import { hasTeams, type Reader, teamsOf } from "./teams";

/** Our own status, for a buyer's second trial until the provider has ended it. */
export const REPEATED_TRIAL = "repeated_trial";

// past_due keeps the plan while the provider retries the card. Its settings decide when that ends.
const granting = ["active", "trialing", "past_due"];
const stalled = ["unpaid", "incomplete", "paused", REPEATED_TRIAL];
const finished = ["canceled", "incomplete_expired"];

/** Whether the provider can still charge for it. A status that is new to us counts as open. */
export function isOpen(row: Subscription): boolean {
  return !finished.includes(row.status);
}

/** Whether it grants nothing and no payment is under way, so that a new one may replace it. */
export function isStalled(row: Subscription): boolean {
  return stalled.includes(row.status);
}

/** False for one whose first payment was never completed. */
export function hasBegun(row: Subscription): boolean {
  return !row.status.startsWith("incomplete");
}

/** Whether its current period is paid for, or is a trial. */
export function isInGoodStanding(row: Subscription): boolean {
  return row.status === "active" || row.status === "trialing";
}

/** Whether its owner may be charged again unless somebody cancels it. */
export function mayChargeAgain(row: Subscription): boolean {
  const { cancelAt, currentPeriodEnd } = row;
  const inLastPeriod = cancelAt && (!currentPeriodEnd || cancelAt <= currentPeriodEnd);
  return isOpen(row) && !(isInGoodStanding(row) && inLastPeriod);
}

/** The plan that a subscription is for, whatever its status. */
export function planOf(row: Subscription): PaidPlan | undefined {
  return findByKey(paidPlans, row.lookupKey)?.plan;
}

export function grantedPlan(row: Subscription | undefined): PaidPlan | undefined {
  return row && granting.includes(row.status) ? planOf(row) : undefined;
}

/** A plan's place in plans.ts. The free plan is below them all. */
export function rankOf(plan: Plan): number {
  return paidPlans.findIndex(({ id }) => id === plan.id);
}

/** Picks customers, in any provider's table. */
type Whose = (customer: BillingTables["customer"]) => SQL;

export function belongsTo(account: Account): Whose {
  return ({ userId, forTeam }) =>
    typeof account === "string" ? eq(userId, account) : eq(forTeam, account.teamId);
}

const tablesInUse = () => providersInUse().map(({ tables }) => tables);
const formerTables = () => Object.values(billingTables).filter((each) => each !== vendor.tables);

/** The account's own open subscription. Of several, the newest that grants a plan. */
export async function currentSubscription(account: Account): Promise<Subscription | undefined> {
  const [granted] = await grantingRows(belongsTo(account), getDb());
  return granted?.row ?? (await openSubscriptions(account))[0];
}

/** What is open at the installed provider, as far as we have heard. */
export async function openSubscriptions(account: Account): Promise<Subscription[]> {
  return (await openRows(tablesInUse(), belongsTo(account), getDb())).map(({ row }) => row);
}

/** At the installed provider, open or not. */
export async function newestSubscription(account: Account): Promise<Subscription | undefined> {
  return (await allRows(tablesInUse(), belongsTo(account), getDb()))[0]?.row;
}

export async function hasOpenSubscription(account: Account): Promise<boolean> {
  return (await openSubscriptions(account)).length > 0;
}

/** What was open at other providers when they were replaced. No webhook updates these rows. */
export async function formerSubscriptions(account: Account): Promise<Subscription[]> {
  return (await openRows(formerTables(), belongsTo(account), getDb())).map(({ row }) => row);
}

/** Whether the account ever had a subscription that began, at any provider. */
export async function hasSubscribedBefore(account: Account): Promise<boolean> {
  const rows = await allRows([...tablesInUse(), ...formerTables()], belongsTo(account), getDb());
  return rows.some(({ row }) => hasBegun(row));
}

async function grantingRows(whose: Whose, db: Reader) {
  const current = await openRows(tablesInUse(), whose, db);
  // We would not hear of a renewal at a former provider, so only the period that is known of counts.
  const former = (await openRows(formerTables(), whose, db)).flatMap(({ row, forTeam }) => {
    const end = row.currentPeriodEnd;
    if (!end || end <= new Date()) return [];
    const cancelAt = row.cancelAt && row.cancelAt < end ? row.cancelAt : end;
    return { row: { ...row, cancelAt }, forTeam };
  });
  return [...current, ...former].filter(({ row }) => grantedPlan(row));
}

/** One that was set to end is over by then, even if the webhook never came. */
async function openRows(tables: BillingTables[], whose: Whose, db: Reader) {
  const rows = await allRows(tables, whose, db);
  return rows.filter(({ row }) => isOpen(row) && (!row.cancelAt || row.cancelAt > new Date()));
}

/** Each provider's newest first. */
async function allRows(tables: BillingTables[], whose: Whose, db: Reader) {
  const rows: { row: Subscription; forTeam: string | null }[] = [];
  for (const { customer, subscription } of tables) {
    const found = await db
      .select({ row: subscription, forTeam: customer.forTeam })
      // Waive DB-7: a customer has a handful, and each of them counts.
      .from(subscription)
      .innerJoin(customer, eq(subscription.customerId, customer.id))
      .where(whose(customer))
      .orderBy(desc(subscription.createdAt), subscription.id);
    rows.push(...found);
  }
  return rows;
}

/** The user's teams, each with the plan that it gives its members. */
export async function teamPlans(userId: string, db: Reader = getDb()) {
  const teams = await teamsOf(userId, db);
  if (teams.length === 0) return [];
  const ids = teams.map(({ id }) => id);
  const rows = await grantingRows(({ forTeam }) => inArray(forTeam, ids), db);
  return teams.map((team) => {
    const plan: Plan =
      grantedPlan(rows.find(({ forTeam }) => forTeam === team.id)?.row) ?? freePlan;
    return { ...team, plan };
  });
}

/** In an app whose teams were removed: those that the user owned, and may still be charged for. */
export async function removedTeamsOf(userId: string) {
  if (hasTeams()) return [];
  const owner = JSON.stringify([{ id: userId }]);
  const theirs: Whose = ({ owners }) => sql`${owners} @> ${owner}::text::jsonb`;
  return (await openRows(tablesInUse(), theirs, getDb())).flatMap(({ row, forTeam }) =>
    forTeam && mayChargeAgain(row)
      ? { teamId: forTeam, planName: planOf(row)?.name ?? "Paid" }
      : [],
  );
}

/** The plan that an account has now. For a user who has it through a team, that team's name too. */
export async function planAndSource(account: Account, db: Reader = getDb()) {
  const [own] = await grantingRows(belongsTo(account), db);
  let best: { plan: Plan; teamName?: string } = { plan: grantedPlan(own?.row) ?? freePlan };
  for (const { plan, name } of typeof account === "string" ? await teamPlans(account, db) : []) {
    if (rankOf(plan) > rankOf(best.plan)) best = { plan, teamName: name };
  }
  return best;
}

/**
 * What a user may use now: the highest of their own plan and their teams'. Given a `TeamAccess`, it
 * is that team's plan, which is the one that counts for anything done within the team.
 */
export async function currentPlan(account: Account, db: Reader = getDb()): Promise<Plan> {
  return (await planAndSource(account, db)).plan;
}
