"use client";

import { useSearchParams } from "next/navigation";
import { createContext, type ReactNode, use, useId, useState } from "react";
import type { Interval } from "@/lib/billing/plan-types";

const Chosen = createContext<Interval>("month");

const choices = [
  { interval: "month", label: "Monthly" },
  { interval: "year", label: "Yearly" },
] as const;

/** Lets people choose between monthly and yearly prices, for each <ByInterval> inside it. */
export function IntervalSwitch(props: {
  initial?: Interval;
  hidden: boolean;
  children: ReactNode;
}) {
  const linkedToYearly = useSearchParams().get("interval") === "year";
  const [chosen, setChosen] = useState(linkedToYearly ? "year" : (props.initial ?? "month"));
  const name = useId();
  if (props.hidden) return props.children;
  return (
    <div className="grid gap-stack">
      <fieldset className="mx-auto flex gap-1 rounded-control border bg-card p-1">
        <legend className="sr-only">Billing period</legend>
        {choices.map(({ interval, label }) => (
          <label
            key={interval}
            className="relative grid h-control-sm cursor-pointer place-items-center rounded-control px-4 text-sm font-medium text-muted-foreground outline-ring outline-offset-2 has-checked:bg-primary has-checked:text-primary-foreground has-focus-visible:outline-2"
          >
            <input
              type="radio"
              name={name}
              value={interval}
              checked={interval === chosen}
              onChange={() => setChosen(interval)}
              className="sr-only"
            />
            {label}
          </label>
        ))}
      </fieldset>
      <Chosen value={chosen}>{props.children}</Chosen>
    </div>
  );
}

export function ByInterval(props: Record<Interval, ReactNode>) {
  return props[use(Chosen)];
}
