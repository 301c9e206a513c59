import Link from "next/link";
import { project } from "@/lib/project";
import { cn } from "@/lib/utils";

/** The mark and the product's name, as a link home. The browser tab's icon is src/app/icon.svg. */
export function Logo({ className }: { className?: string }) {
  return (
    <Link
      href="/"
      className={cn(
        "inline-flex min-w-0 max-w-full items-center gap-2.5 rounded-control",
        className,
      )}
    >
      <svg
        viewBox="0 0 32 32"
        aria-hidden="true"
        className="size-7 shrink-0 rounded-control bg-primary text-primary-foreground"
      >
        <circle cx="19.5" cy="12.5" r="7" fill="currentColor" />
      </svg>
      <bdi className="truncate font-heading text-heading">{project.title}</bdi>
    </Link>
  );
}
