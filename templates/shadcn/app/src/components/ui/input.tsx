import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return (
    <input
      data-slot="input"
      className={cn(
        "h-control w-full min-w-0 rounded-control border border-input bg-card px-3 text-card-foreground",
        // iOS zooms the page when a field's text is under 16 px.
        "text-base md:text-sm",
        "placeholder:text-muted-foreground focus-visible:-outline-offset-1 aria-invalid:border-destructive",
        "file:mr-3 file:h-full file:font-medium disabled:cursor-not-allowed disabled:bg-muted disabled:text-muted-foreground",
        className,
      )}
      {...props}
    />
  );
}
