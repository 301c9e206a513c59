import Link from "next/link";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import {
  Card,
  CardContent,
  CardDescription,
  CardFooter,
  CardHeader,
  CardTitle,
} from "@/components/ui/card";
import { standingFor } from "@/lib/billing/standing";
import { currentSubscription } from "@/lib/billing/subscriptions";
import { retryTeamsLater } from "@/lib/billing/team-sync";

export async function PlanSummary({ userId }: { userId: string }) {
  const subscription = await currentSubscription(userId);
  const { name, detail, badge } = await standingFor(userId);
  retryTeamsLater();
  return (
    <Card>
      <CardHeader>
        <CardTitle asChild>
          <h2>Plan</h2>
        </CardTitle>
        <CardDescription className="wrap-anywhere">{detail}</CardDescription>
      </CardHeader>
      <CardContent className="flex-1">
        <p className="flex flex-wrap items-center gap-3">
          <span className="font-heading text-title">{name}</span>
          {badge && <Badge variant={badge.variant}>{badge.label}</Badge>}
        </p>
      </CardContent>
      <CardFooter>
        <Button asChild variant="outline" size="sm">
          <Link href="/billing">{subscription ? "View billing" : "See plans"}</Link>
        </Button>
      </CardFooter>
    </Card>
  );
}
