"use client";

// The browser places and closes this menu. With ui/dropdown-menu, every public page would load
// Radix's menu and its positioning library, and `dev` would compile them before the first one.
import { type KeyboardEvent, type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/lib/utils";

type Props = { label: string; icon: ReactNode; className?: string; children: ReactNode };

/** An icon button with a short menu. Each child is a link or a button with a `menuitem` role. */
export function HeaderMenu({ label, icon, className, children }: Props) {
  const id = useId();
  return (
    <>
      <Button
        type="button"
        variant="ghost"
        size="icon-sm"
        aria-label={label}
        aria-haspopup="menu"
        popoverTarget={id}
        className={className}
      >
        {icon}
      </Button>
      {/* Waive UI-1: the browser handles Escape and returns the focus, and moveFocus has the keys. */}
      <div
        id={id}
        popover="auto"
        role="menu"
        aria-label={label}
        data-slot="dropdown-menu-content"
        className={cn(
          "mt-1.5 min-w-40 p-1 [position-area:bottom_span-left]",
          "rounded-control border bg-popover text-popover-foreground shadow-raised",
          "origin-top-right motion-safe:animate-in fade-in zoom-in-95",
          "*:flex *:w-full *:items-center *:gap-2 *:rounded-sm *:px-2.5 *:py-2 *:text-sm *:-outline-offset-2",
          "*:hover:bg-accent *:hover:text-accent-foreground [&_svg]:size-4",
        )}
        onToggle={(event) => event.newState === "open" && itemsOf(event.currentTarget)[0]?.focus()}
        onClick={(event) => event.currentTarget.hidePopover()}
        onKeyDown={moveFocus}
      >
        {children}
      </div>
    </>
  );
}

function itemsOf(menu: HTMLElement): HTMLElement[] {
  return [...menu.querySelectorAll<HTMLElement>("[role^=menuitem]")];
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  if (event.key === "Tab") event.currentTarget.hidePopover();
  const items = itemsOf(event.currentTarget);
  const at = items.findIndex((item) => item.matches(":focus"));
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items.at(to)?.focus();
}
