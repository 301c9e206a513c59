// Limits and features by plan. With no payments battery there are no plans: each limit is then its
// fallback, and every feature is on.
import "server-only";
import { sql } from "drizzle-orm";
import { planSources } from "@/generated/plan-sources";
import { type Database, getDb, type Transaction } from "@/lib/db";
import { appFeatures } from "./names";
import {
  type Account,
  describeLimit,
  type FeatureName,
  type LimitName,
  type PlanChoices,
  type PlanRefusal,
  type PlanTerms,
} from "./types";

export type Limit = {
  name: LimitName;
  /** The limit where the account's plan sets none, and in an app without plans. */
  fallback: number;
  /** A sentence that ends the refusal, such as "Delete one first." */
  hint?: string;
};

/**
 * Refuses unless the account has room for one more. Call it in the transaction that adds the row,
 * before the insert, and return the refusal. Other requests for this limit and account wait until
 * `tx` ends, so two of them cannot both take the last place.
 */
export async function enforceLimit(
  tx: Transaction,
  account: Account,
  limit: Limit,
  countUsed: () => PromiseLike<number>,
): Promise<PlanRefusal | undefined> {
  const holder = typeof account === "string" ? `user ${account}` : `team ${account.teamId}`;
  const key = `limit ${limit.name} ${holder}`;
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${key}, 0))`);
  const used = await countUsed();
  const choices = await planSources[0]?.(account, tx);
  const max = maxOn(choices?.plan, limit);
  if (used < max) return undefined;

  const amount = describeLimit(limit.name, max);
  const reason =
    choices?.plan.limits?.[limit.name] === undefined
      ? `The limit is ${amount}.`
      : `The ${choices.plan.name} plan includes ${amount}.`;
  const error = limit.hint ? `${reason} ${limit.hint}` : reason;
  return refusal(error, choices, (plan) => used < maxOn(plan, limit));
}

/** The number to show, as in "3 of 10". Inside a transaction, pass it as `db`. */
export async function limitOf(
  account: Account,
  limit: Limit,
  db: Database | Transaction = getDb(),
) {
  return maxOn((await planSources[0]?.(account, db))?.plan, limit);
}

/** Refuses unless the account's plan unlocks the feature. Call it in the action that does the work. */
export async function checkFeature(
  account: Account,
  feature: FeatureName,
): Promise<PlanRefusal | undefined> {
  const choices = await planSources[0]?.(account, getDb());
  const unlocks = (plan: PlanTerms) => plan.unlocks?.includes(feature) === true;
  if (!choices || unlocks(choices.plan)) return undefined;
  const error = `${appFeatures[feature]} is not part of the ${choices.plan.name} plan.`;
  return refusal(error, choices, unlocks);
}

function maxOn(plan: PlanTerms | undefined, { name, fallback }: Limit): number {
  return plan?.limits?.[name] ?? fallback;
}

function refusal(
  error: string,
  choices: PlanChoices | undefined,
  wouldHelp: (plan: PlanTerms) => boolean,
): PlanRefusal {
  const plan = choices?.higher.find(wouldHelp);
  return plan
    ? { error, upgrade: { label: `Upgrade to ${plan.name}`, href: plan.href } }
    : { error };
}
