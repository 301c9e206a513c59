"use client";

import { Check, ChevronDown, Menu } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { cn } from "@/lib/utils";

export type Tab = { label: string; href: string };

const FIT_ON_A_PHONE = 4;

/** A row of links that wraps. On a narrow screen, a long one becomes a menu. */
export function NavTabs(props: { label: string; links: Tab[]; className?: string }) {
  const { label, links, className } = props;
  const pathname = usePathname();
  // The longest match, since one link's page can lie below another's.
  const [current] = links
    .filter(({ href }) => pathname === href || pathname.startsWith(`${href}/`))
    .sort((a, b) => b.href.length - a.href.length);
  const collapses = links.length > FIT_ON_A_PHONE;

  return (
    <nav aria-label={label} className={className}>
      <div className={cn("-mx-3 flex flex-wrap", collapses && "max-md:hidden")}>
        {links.map((link) => (
          <Link
            key={link.href}
            href={link.href}
            aria-current={link === current ? "page" : undefined}
            className="px-3 text-sm font-medium -outline-offset-2"
          >
            <span
              className={cn(
                "block border-b-2 py-3",
                link === current
                  ? "border-primary"
                  : "border-transparent text-muted-foreground hover:text-foreground",
              )}
            >
              {link.label}
            </span>
          </Link>
        ))}
      </div>
      {collapses && <TabMenu links={links} current={current} />}
    </nav>
  );
}

function TabMenu({ links, current }: { links: Tab[]; current?: Tab }) {
  return (
    <div className="pb-3 md:hidden">
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <Button variant="outline" className="w-full">
            <Menu aria-hidden />
            <span className="flex-1 truncate text-left">{current?.label ?? "Menu"}</span>
            <ChevronDown aria-hidden />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent className="w-(--radix-dropdown-menu-trigger-width)">
          {links.map((link) => (
            <DropdownMenuItem key={link.href} asChild className="min-h-control">
              <Link href={link.href} aria-current={link === current ? "page" : undefined}>
                {link.label}
                {link === current && <Check aria-hidden className="ml-auto" />}
              </Link>
            </DropdownMenuItem>
          ))}
        </DropdownMenuContent>
      </DropdownMenu>
    </div>
  );
}
