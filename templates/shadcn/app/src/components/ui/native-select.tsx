import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

type NativeSelectProps = Omit<ComponentProps<"select">, "size"> & { size?: "sm" | "default" };

/** The browser's own list: it posts with a form, and opens as a picker on a phone. */
export function NativeSelect({ size = "default", className, ...props }: NativeSelectProps) {
  return (
    <div data-slot="native-select-wrapper" className="relative w-fit max-w-full">
      <select
        data-slot="native-select"
        className={cn(
          "w-full min-w-0 cursor-pointer appearance-none truncate rounded-control border border-input bg-card pr-9 pl-3 text-card-foreground",
          size === "sm" ? "h-control-sm" : "h-control",
          // iOS zooms the page when a field's text is under 16 px.
          "text-base md:text-sm",
          "focus-visible:-outline-offset-1 aria-invalid:border-destructive",
          "disabled:cursor-not-allowed disabled:bg-muted disabled:text-muted-foreground",
          className,
        )}
        {...props}
      />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-3 size-4 -translate-y-1/2 text-muted-foreground" />
    </div>
  );
}

export function NativeSelectOption(props: ComponentProps<"option">) {
  return <option data-slot="native-select-option" {...props} />;
}

export function NativeSelectOptGroup(props: ComponentProps<"optgroup">) {
  return <optgroup data-slot="native-select-optgroup" {...props} />;
}
