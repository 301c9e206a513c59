import Link from "next/link";
import { Button } from "@/components/ui/button";
import type { Page } from "@/lib/admin/paging";

type Props = { page: Page<unknown>; path: string; query?: Record<string, string> };

export function Pager({ page: { number, last, total }, path, query }: Props) {
  if (last === 1) return null;
  const to = (page: number) => `${path}?${new URLSearchParams({ ...query, page: String(page) })}`;
  return (
    <nav aria-label="Pages" className="flex flex-wrap items-center gap-2 text-sm">
      <p className="flex-1 text-muted-foreground">
        Page {number} of {last}, {total} in all
      </p>
      {number > 1 && (
        <Button asChild variant="outline" size="sm">
          <Link href={to(number - 1)}>Previous</Link>
        </Button>
      )}
      {number < last && (
        <Button asChild variant="outline" size="sm">
          <Link href={to(number + 1)}>Next</Link>
        </Button>
      )}
    </nav>
  );
}
