"use client";

import type { ReactNode } from "react";
import { ActionForm } from "@/components/forms/action-form";
import { openPortal, openTeamPortal, startCheckout } from "@/lib/billing/actions";
import type { Interval } from "@/lib/billing/plan-types";

type Props = {
  /** The plan to check out. Without one, the button opens the portal. */
  plan?: string;
  interval?: Interval;
  /** Whose billing it is. Without one, the signed-in user's own. */
  teamId?: string;
  variant?: "default" | "outline";
  disabled?: boolean;
  className?: string;
  children: ReactNode;
};

export function BillingButton({ plan, interval, teamId, className, children, ...button }: Props) {
  function action() {
    if (plan) return startCheckout({ plan, interval, teamId });
    return teamId ? openTeamPortal(teamId) : openPortal();
  }
  return (
    <ActionForm
      action={action}
      label={children}
      className="w-full gap-2"
      buttonClassName={className}
      {...button}
    />
  );
}
