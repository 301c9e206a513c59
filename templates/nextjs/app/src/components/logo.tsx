import Link from "next/link";
import { project } from "@/lib/project";
import { cn } from "@/lib/utils";

/** The mark and the product's name, as a link home. The browser tab's icon is src/app/icon.svg. */
export function Logo({ className }: { className?: string }) {
  return (
    <Link
      href="/"
      data-slot="logo"
      className={cn(
        "inline-flex min-w-0 max-w-full items-center gap-2.5 rounded-control",
        className,
      )}
    >
      {/* The design draws this mark. Replace it with an <svg> of your own. */}
      <span className="size-[28px] shrink-0 rounded-control bg-primary">
        <span className="block size-full bg-primary-foreground [clip-path:var(--mark,circle(22%))]" />
      </span>
      <bdi className="truncate font-heading text-heading">{project.title}</bdi>
    </Link>
  );
}
