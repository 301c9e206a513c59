import Link from "next/link";
import { Button } from "@/components/ui/button";
import {
  Card,
  CardContent,
  CardDescription,
  CardFooter,
  CardHeader,
  CardTitle,
} from "@/components/ui/card";
import { listTeams } from "@/lib/teams/members";
import { TeamList } from "./team-list";

export async function TeamsCard({ userId }: { userId: string }) {
  const teams = await listTeams(userId);
  return (
    <Card>
      <CardHeader>
        <CardTitle asChild>
          <h2>Teams</h2>
        </CardTitle>
        <CardDescription>Where you work with other people.</CardDescription>
      </CardHeader>
      <CardContent className="flex-1">
        <TeamList teams={teams.slice(0, 3)} />
      </CardContent>
      <CardFooter>
        <Button asChild variant="outline" size="sm">
          <Link href="/teams">{teams.length > 0 ? "All teams" : "Create a team"}</Link>
        </Button>
      </CardFooter>
    </Card>
  );
}
