// Keeps a team's seats and billing contacts at the provider in step with its members. Nothing here
// remembers a change: each run compares the team as it is with the provider as it is. So runs can
// be repeated, and can come in any order and any time later.
import "server-only";
import { isDeepStrictEqual } from "node:util";
import { and, eq, isNotNull, lte, sql } from "drizzle-orm";
import { afterResponse } from "@/lib/after-response";
import { getDb } from "@/lib/db";
import { reportServerError } from "@/lib/report-error";
import { closeCustomer, findCustomer, updateCustomer } from "./customers";
import { stillBilledReason } from "./former-provider";
import { paidPlans } from "./plans";
import { findByKey } from "./prices";
import { providerOf, providersInUse } from "./ready";
import type { Contact, Customer, Subscription } from "./schema";
import { grantedPlan } from "./subscriptions";
import { syncCustomer } from "./sync";
import { findTeam, hasTeams, teamsOwnedBy } from "./teams";

const MAX_ROUNDS = 5;
const FIRST_RETRY_MS = 30_000;
const LAST_RETRY_MS = 30 * 60_000;

/** How the teams battery tells billing of a change. */
export const teamBilling = {
  changed: syncTeam,
  whyKeep: (teamId: string) => stillBilledReason({ teamId }),
  beforeDelete: (teamId: string) => closeCustomer({ teamId }),
};

/** Runs after a user has changed their address. */
export async function syncOwnedTeams(userId: string): Promise<void> {
  for (const { id } of await teamsOwnedBy(userId)) syncTeamLater(id);
}

/**
 * For a webhook, and for somebody who is back from the provider. Members may have come or gone
 * during checkout, and a change of plan may have changed what is counted.
 */
export async function syncAfterChange(customerId: string): Promise<void> {
  await syncCustomer(customerId);
  const { customer } = providerOf(customerId).tables;
  const [row] = await getDb().select().from(customer).where(eq(customer.id, customerId));
  if (row?.forTeam) syncTeamLater(row.forTeam);
  retryTeamsLater();
}

/**
 * Opening a portal can make its visitor a billing contact at the provider, even one who has just
 * lost the team. Once they are listed, the next run takes them off again if so.
 */
export async function listAsContact(customerId: string, visitor: Contact): Promise<void> {
  const { customer } = providerOf(customerId).tables;
  const { id, owners, forTeam } = customer;
  const entry = sql`${JSON.stringify([visitor])}::text::jsonb`;
  const [row] = await getDb()
    .update(customer)
    .set({ owners: sql`${owners} || ${entry}` })
    .where(and(eq(id, customerId), isNotNull(forTeam), sql`not ${owners} @> ${entry}`))
    .returning({ forTeam });
  if (row?.forTeam) syncTeamLater(row.forTeam);
}

export function syncTeamLater(teamId: string): void {
  afterResponse(behind(teamId), () => syncTeam(teamId));
}

const behind = (teamId: string) => `The billing of team ${teamId} is behind, and will be retried.`;

/** Each team's latest run in this process. Ten people who join at once then cause one change. */
const latestRuns = new Map<string, Promise<void>>();

/** If this throws, the team's customer keeps a `retryAt` until a later run has succeeded. */
export async function syncTeam(teamId: string): Promise<void> {
  const run = () => syncOrRetry(teamId);
  const mine = latestRuns.get(teamId)?.then(run, run) ?? run();
  latestRuns.set(teamId, mine);
  await mine.finally(() => latestRuns.get(teamId) === mine && latestRuns.delete(teamId));
}

async function syncOrRetry(teamId: string): Promise<void> {
  const customer = await findCustomer({ teamId });
  if (!customer) return;
  if (!hasTeams()) {
    reportServerError(new Error(`${customer.id} is a team's, and this app no longer has teams.`));
    return;
  }
  // Before any call, in case this process ends while it waits.
  await updateCustomer(customer.id, { retryAt: nextRetry() });
  try {
    if (!(await findTeam(teamId))) return await closeCustomer({ teamId });
    try {
      await sendOwners(teamId);
    } finally {
      await sendSeats(customer, teamId);
    }
    await updateCustomer(customer.id, { retryAt: null });
  } catch (error) {
    // Again, since another server's run may have cleared it.
    await updateCustomer(customer.id, { retryAt: nextRetry() });
    startRetryTimer();
    throw error;
  }
}

/** Only once an owner has gone or has a new address. Until then, one set in the portal stays. */
async function sendOwners(teamId: string): Promise<void> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const [customer, team] = [await findCustomer({ teamId }), await findTeam(teamId)];
    if (!customer || !team) return;
    // Those who stay keep their order, so that the receipts move only when their reader goes.
    const listed = [...new Set(customer.owners.map(({ id }) => id))];
    const stayed = listed.flatMap((id) => team.owners.filter((owner) => owner.id === id));
    const owners = [...stayed, ...team.owners.filter((owner) => !stayed.includes(owner))];
    const [first, ...rest] = owners;
    if (!first || isDeepStrictEqual(owners, customer.owners)) return;
    if (!isDeepStrictEqual(stayed, customer.owners)) {
      await providerOf(customer.id).setOwners(customer.id, [first, ...rest]);
    }
    await updateCustomer(customer.id, { owners });
  }
  throw new Error(`The owners of team ${teamId} kept changing.`);
}

/** A flat price is charged once, also after a switch from a price per seat. */
export function hasWrongQuantity(row: Subscription, members: number): boolean {
  return grantedPlan(row) !== undefined && row.quantity !== (row.perSeat ? members : 1);
}

/** It looks again after each change, so of two servers the one that writes last puts it right. */
async function sendSeats(customer: Customer, teamId: string): Promise<void> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const rows = (await syncCustomer(customer.id)) ?? [];
    const members = (await findTeam(teamId))?.members;
    const wrong = members && rows.find((row) => hasWrongQuantity(row, members));
    if (!wrong) return;
    // The next invoice may be a year away, and a team that is deleted before then never gets it.
    const isYearly = findByKey(paidPlans, wrong.lookupKey)?.price.interval === "year";
    const [provider, quantity] = [providerOf(customer.id), wrong.perSeat ? members : 1];
    if (!(await provider.setQuantity(wrong.id, quantity, isYearly ? "now" : undefined))) return;
  }
  throw new Error(`The seats of team ${teamId} kept changing.`);
}

const nextRetry = () => new Date(Date.now() + FIRST_RETRY_MS);

/**
 * For a host that runs no timers, or has restarted. Any webhook and any visit to the dashboard
 * calls this, so a retry needs no job queue.
 */
export function retryTeamsLater(): void {
  if (hasTeams()) afterResponse("The billing of teams was not retried.", retryTeams);
}

/** Runs each retry that is due. Moving its time on first keeps other servers from running it too. */
export async function retryTeams(): Promise<void> {
  for (const { tables } of providersInUse()) {
    const { customer } = tables;
    const due = await getDb()
      .update(customer)
      .set({ retryAt: nextRetry() })
      .where(lte(customer.retryAt, new Date()))
      .returning({ teamId: customer.forTeam });
    for (const { teamId } of due) {
      if (teamId) await syncTeam(teamId).catch((error) => reportServerError(error, behind(teamId)));
    }
  }
}

/** One for the process, whichever teams are behind. */
const retryTimer = { isRunning: false };

/** Waits twice as long each time, and stops when no team is behind. It keeps no process alive. */
function startRetryTimer(delay = FIRST_RETRY_MS + 1000): void {
  if (retryTimer.isRunning) return;
  retryTimer.isRunning = true;
  setTimeout(async () => {
    const isBehind = await retryTeams()
      .then(isAnyTeamBehind)
      .catch((error) => {
        reportServerError(error, "The billing of teams was not retried.");
        return true;
      });
    retryTimer.isRunning = false;
    if (isBehind) startRetryTimer(Math.min(2 * delay, LAST_RETRY_MS));
  }, delay).unref();
}

async function isAnyTeamBehind(): Promise<boolean> {
  for (const { tables } of providersInUse()) {
    if (await getDb().$count(tables.customer, isNotNull(tables.customer.retryAt))) return true;
  }
  return false;
}
