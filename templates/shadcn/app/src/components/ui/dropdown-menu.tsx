"use client";

import { Check, ChevronRight } from "lucide-react";
import { DropdownMenu as Primitive } from "radix-ui";
import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

const panel = [
  "z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-40 overflow-y-auto p-1",
  "max-w-(--radix-dropdown-menu-content-available-width)",
  "rounded-control border bg-popover text-popover-foreground shadow-raised outline-hidden",
  "origin-(--radix-dropdown-menu-content-transform-origin) motion-safe:animate-in fade-in zoom-in-95",
];

const row = [
  "flex w-full cursor-default select-none items-center gap-2 rounded-sm px-2.5 py-2 text-sm",
  "-outline-offset-2 data-highlighted:bg-accent data-highlighted:text-accent-foreground",
  "data-disabled:pointer-events-none data-disabled:opacity-60",
  "[&_svg]:shrink-0 [&_svg:not([class*='size-'])]:size-4",
];

/** Lines a row without an icon up with the rows that have one. */
type Inset = { inset?: boolean };

export const DropdownMenu = Primitive.Root;
export const DropdownMenuTrigger = Primitive.Trigger;
export const DropdownMenuPortal = Primitive.Portal;
export const DropdownMenuGroup = Primitive.Group;
export const DropdownMenuRadioGroup = Primitive.RadioGroup;
export const DropdownMenuSub = Primitive.Sub;

export function DropdownMenuContent({
  className,
  ...props
}: ComponentProps<typeof Primitive.Content>) {
  return (
    <Primitive.Portal>
      <Primitive.Content
        data-slot="dropdown-menu-content"
        sideOffset={6}
        collisionPadding={8}
        className={cn(panel, className)}
        {...props}
      />
    </Primitive.Portal>
  );
}

export function DropdownMenuItem({
  inset,
  variant = "default",
  className,
  ...props
}: ComponentProps<typeof Primitive.Item> & Inset & { variant?: "default" | "destructive" }) {
  return (
    <Primitive.Item
      data-slot="dropdown-menu-item"
      className={cn(
        row,
        inset && "pl-8.5",
        variant === "destructive" &&
          "text-destructive data-highlighted:bg-destructive/10 data-highlighted:text-destructive",
        className,
      )}
      {...props}
    />
  );
}

function Tick() {
  return (
    <Primitive.ItemIndicator className="ml-auto pl-2">
      <Check />
    </Primitive.ItemIndicator>
  );
}

export function DropdownMenuCheckboxItem({
  className,
  children,
  ...props
}: ComponentProps<typeof Primitive.CheckboxItem>) {
  return (
    <Primitive.CheckboxItem
      data-slot="dropdown-menu-checkbox-item"
      className={cn(row, className)}
      {...props}
    >
      {children}
      <Tick />
    </Primitive.CheckboxItem>
  );
}

export function DropdownMenuRadioItem({
  className,
  children,
  ...props
}: ComponentProps<typeof Primitive.RadioItem>) {
  return (
    <Primitive.RadioItem
      data-slot="dropdown-menu-radio-item"
      className={cn(row, className)}
      {...props}
    >
      {children}
      <Tick />
    </Primitive.RadioItem>
  );
}

export function DropdownMenuLabel({
  inset,
  className,
  ...props
}: ComponentProps<typeof Primitive.Label> & Inset) {
  return (
    <Primitive.Label
      data-slot="dropdown-menu-label"
      className={cn("px-2.5 py-2 text-sm font-medium", inset && "pl-8.5", className)}
      {...props}
    />
  );
}

export function DropdownMenuSeparator({
  className,
  ...props
}: ComponentProps<typeof Primitive.Separator>) {
  return (
    <Primitive.Separator
      data-slot="dropdown-menu-separator"
      className={cn("-mx-1 my-1 h-px bg-border", className)}
      {...props}
    />
  );
}

export function DropdownMenuShortcut({ className, ...props }: ComponentProps<"span">) {
  return (
    <span
      data-slot="dropdown-menu-shortcut"
      className={cn("ml-auto pl-2 text-xs text-muted-foreground", className)}
      {...props}
    />
  );
}

export function DropdownMenuSubTrigger({
  inset,
  className,
  children,
  ...props
}: ComponentProps<typeof Primitive.SubTrigger> & Inset) {
  return (
    <Primitive.SubTrigger
      data-slot="dropdown-menu-sub-trigger"
      className={cn(row, "data-[state=open]:bg-accent", inset && "pl-8.5", className)}
      {...props}
    >
      {children}
      <ChevronRight className="ml-auto" />
    </Primitive.SubTrigger>
  );
}

export function DropdownMenuSubContent({
  className,
  ...props
}: ComponentProps<typeof Primitive.SubContent>) {
  return (
    <Primitive.SubContent
      data-slot="dropdown-menu-sub-content"
      className={cn(panel, className)}
      {...props}
    />
  );
}
