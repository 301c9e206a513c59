import Link from "next/link";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Section } from "@/components/forms/section";
import { Button } from "@/components/ui/button";
import { cancelRemovedTeam } from "@/lib/billing/actions";
import { billingPathOf } from "@/lib/billing/paths";
import { removedTeamsOf, teamPlans } from "@/lib/billing/subscriptions";
import { StandingCard } from "./subscription-bar";

/** The user's teams, each with its plan and the way to its billing. Nothing if they have none. */
export async function TeamPlans({ userId }: { userId: string }) {
  const teams = await teamPlans(userId);
  if (teams.length === 0) return <RemovedTeams userId={userId} />;
  return (
    <Section title="Your teams" description="A team has its own billing. Its members get its plan.">
      <ul className="divide-y text-sm">
        {teams.map(({ id, name, plan, isOwner }) => (
          <li key={id} className="flex items-center gap-3 py-3 first:pt-0 last:pb-0">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p className="font-medium">{name}</p>
              <p className="text-muted-foreground">{plan.name}</p>
            </div>
            <Button asChild variant="outline" size="sm">
              <Link href={billingPathOf({ teamId: id })}>
                {isOwner ? "Team billing" : "View plan"}
                <span className="sr-only">: {name}</span>
              </Link>
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

async function RemovedTeams({ userId }: { userId: string }) {
  return (await removedTeamsOf(userId)).map(({ teamId, planName }) => (
    <StandingCard
      key={teamId}
      title="Your former team"
      name={planName}
      detail="We no longer have teams. This subscription gives nobody a plan, and is still being charged."
    >
      <ActionDialog
        action={cancelRemovedTeam.bind(null, teamId)}
        trigger="Cancel it"
        title="Cancel the team's subscription?"
        description="It will not renew."
        label="Cancel subscription"
      />
    </StandingCard>
  ));
}
