import { cva, type VariantProps } from "class-variance-authority";
import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

const alertVariants = cva(
  [
    "relative grid w-full gap-1 rounded-control border bg-card px-4 py-3 text-left text-sm",
    "has-[>svg]:pl-11 [&>svg]:absolute [&>svg]:top-3.5 [&>svg]:left-4 [&>svg]:size-4",
  ],
  {
    variants: {
      variant: {
        default: "text-card-foreground",
        destructive: "border-destructive/40 text-destructive",
        success: "border-success/40 text-success",
        warning: "border-warning/40 text-warning",
      },
    },
    defaultVariants: { variant: "default" },
  },
);

/** Screen readers interrupt for an alert. Pass `role="status"` for news that can wait. */
export function Alert({
  variant,
  className,
  ...props
}: ComponentProps<"div"> & VariantProps<typeof alertVariants>) {
  return (
    <div
      data-slot="alert"
      role="alert"
      className={cn(alertVariants({ variant }), className)}
      {...props}
    />
  );
}

export function AlertTitle({ className, ...props }: ComponentProps<"div">) {
  return <div data-slot="alert-title" className={cn("font-medium", className)} {...props} />;
}

export function AlertDescription({ className, ...props }: ComponentProps<"div">) {
  return (
    <div
      data-slot="alert-description"
      className={cn("min-w-0 space-y-1 text-foreground", className)}
      {...props}
    />
  );
}
