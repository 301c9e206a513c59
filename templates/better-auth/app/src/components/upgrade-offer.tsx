import Link from "next/link";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import type { PlanRefusal } from "@/lib/plan-limits/types";

/** Shows a refusal, with the way to a plan that would allow it if there is one. */
export function UpgradeOffer({ error, upgrade }: PlanRefusal) {
  return (
    <Alert variant={upgrade ? "default" : "destructive"}>
      <AlertDescription className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <span className="min-w-0 whitespace-pre-line wrap-anywhere">{error}</span>
        {upgrade && (
          <Button asChild size="sm">
            <Link href={upgrade.href}>{upgrade.label}</Link>
          </Button>
        )}
      </AlertDescription>
    </Alert>
  );
}
