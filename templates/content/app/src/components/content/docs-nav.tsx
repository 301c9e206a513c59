"use client";

import { ChevronDown } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { Section } from "@/lib/content/sections";

/** A sidebar on wide screens, and a disclosure above the page on narrow ones. */
export function DocsNav({ sections }: { sections: Section[] }) {
  const pathname = usePathname();
  const links = (
    <div className="grid gap-5 text-sm wrap-anywhere">
      {sections.map(({ folder, title, pages }) => (
        <div key={folder}>
          {title && <p className="px-3 pb-1 font-semibold">{title}</p>}
          <ul>
            {pages.map((page) => (
              <li key={page.href}>
                <Link
                  href={page.href}
                  aria-current={page.href === pathname ? "page" : undefined}
                  className="block rounded-control px-3 py-2 text-muted-foreground -outline-offset-2 hover:text-foreground aria-[current]:bg-primary/10 aria-[current]:font-medium aria-[current]:text-primary"
                >
                  {page.title}
                </Link>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );

  return (
    <nav aria-label="Docs" className="shrink-0 lg:w-56">
      {/* The key closes it once a link has been followed. */}
      <details key={pathname} className="group rounded-control border lg:hidden">
        <summary className="flex h-control cursor-pointer list-none items-center justify-between rounded-control px-3 text-sm font-medium [&::-webkit-details-marker]:hidden">
          All pages
          <ChevronDown className="size-4 group-open:rotate-180" />
        </summary>
        <div className="border-t p-2">{links}</div>
      </details>
      <div className="sticky top-24 hidden max-h-[calc(100dvh-8rem)] overflow-y-auto lg:block">
        {links}
      </div>
    </nav>
  );
}
