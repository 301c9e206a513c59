"use client";

import { LoaderCircle } from "lucide-react";
import { type ReactNode, useActionState } from "react";
import { Button } from "@/components/ui/button";
import { openPortal, startCheckout } from "@/lib/billing/actions";

type Props = {
  /** The plan to check out. Without one, the button opens the portal. */
  plan?: string;
  variant?: "default" | "outline";
  disabled?: boolean;
  className?: string;
  children: ReactNode;
};

export function BillingButton({ plan, disabled, children, ...look }: Props) {
  const [{ error }, action, pending] = useActionState(plan ? startCheckout : openPortal, {});
  return (
    <form action={action} className="w-full space-y-2">
      {error && !pending && (
        <p role="alert" className="text-sm text-destructive wrap-anywhere">
          {error}
        </p>
      )}
      <Button type="submit" name="plan" value={plan} disabled={disabled || pending} {...look}>
        {pending && <LoaderCircle aria-hidden className="motion-safe:animate-spin" />}
        {children}
      </Button>
    </form>
  );
}
