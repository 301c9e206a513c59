"use client";

import type { ReactNode } from "react";
import { ActionForm } from "@/components/forms/action-form";
import { openPortal, startCheckout } from "@/lib/billing/actions";

type Props = {
  /** The plan to check out. Without one, the button opens the portal. */
  plan?: string;
  variant?: "default" | "outline";
  disabled?: boolean;
  className?: string;
  children: ReactNode;
};

export function BillingButton({ plan, className, children, ...button }: Props) {
  return (
    <ActionForm
      action={() => (plan ? startCheckout({ plan }) : openPortal())}
      label={children}
      className="w-full gap-2"
      buttonClassName={className}
      {...button}
    />
  );
}
