import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

/** Grows with its text, in the browsers that can. Cap it with a `max-h-` class. */
export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return (
    <textarea
      data-slot="textarea"
      className={cn(
        "field-sizing-content block min-h-20 w-full min-w-0 rounded-control border border-input bg-card px-3 py-2 text-card-foreground",
        // iOS zooms the page when a field's text is under 16 px.
        "text-base md:text-sm",
        "placeholder:text-muted-foreground focus-visible:-outline-offset-1 aria-invalid:border-destructive",
        "disabled:cursor-not-allowed disabled:bg-muted disabled:text-muted-foreground",
        className,
      )}
      {...props}
    />
  );
}
