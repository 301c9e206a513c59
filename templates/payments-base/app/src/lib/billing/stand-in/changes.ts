import type { Interval } from "../plan-types";
import type { Subscription } from "../schema";

export function addDays(date: Date, days: number): Date {
  return new Date(date.getTime() + days * 86_400_000);
}

export function periodAfter(start: Date, interval: Interval): Date {
  const end = new Date(start);
  end.setUTCMonth(end.getUTCMonth() + (interval === "year" ? 12 : 1));
  return end;
}

type Change = {
  label: string;
  isOffered(row: Subscription): boolean;
  apply(row: Subscription, interval: Interval): Partial<Subscription>;
};

/** What a customer can do in a portal, and what time and banks do to a subscription. */
export const changes = {
  cancel: {
    label: "Cancel at the end of the period",
    isOffered: (row) => !row.cancelAt,
    apply: (row) => ({ cancelAt: row.currentPeriodEnd }),
  },
  resume: {
    label: "Keep the subscription",
    isOffered: (row) => row.cancelAt !== null,
    apply: () => ({ cancelAt: null }),
  },
  end: { label: "Cancel now", isOffered: () => true, apply: () => ({ status: "canceled" }) },
  skip: {
    label: "Skip to the end of the period",
    isOffered: () => true,
    apply: ({ cancelAt, currentPeriodEnd }, interval) =>
      cancelAt
        ? { status: "canceled" }
        : {
            status: "active",
            currentPeriodEnd: periodAfter(currentPeriodEnd ?? new Date(), interval),
          },
  },
  fail: {
    label: "Fail a payment",
    isOffered: (row) => row.status !== "unpaid",
    // The first failure keeps the plan while the card is retried, and the second ends it.
    apply: (row) => ({ status: row.status === "past_due" ? "unpaid" : "past_due" }),
  },
} satisfies Record<string, Change>;

export const changeNames = Object.keys(changes) as (keyof typeof changes)[];
