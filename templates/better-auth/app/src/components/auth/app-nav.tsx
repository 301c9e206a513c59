"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import { cn } from "@/lib/utils";

export function AppNav({ links }: { links: { label: string; href: string }[] }) {
  const pathname = usePathname();
  return (
    <nav aria-label="App" className="-mx-3 flex overflow-x-auto">
      {links.map(({ label, href }) => {
        const current = pathname === href || pathname.startsWith(`${href}/`);
        return (
          <Link
            key={href}
            href={href}
            aria-current={current ? "page" : undefined}
            className="shrink-0 px-3 text-sm font-medium -outline-offset-2"
          >
            <span
              className={cn(
                "block border-b-2 py-3",
                current
                  ? "border-primary"
                  : "border-transparent text-muted-foreground hover:text-foreground",
              )}
            >
              {label}
            </span>
          </Link>
        );
      })}
    </nav>
  );
}
