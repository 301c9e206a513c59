import { NavTabs } from "@/components/auth/nav-tabs";
import { PageHeader } from "@/components/page-header";
import { TeamSwitcher } from "@/components/teams/team-switcher";
import { teamTabs } from "@/generated/team-tabs";
import { getUser } from "@/lib/auth/session";
import { requireTeam } from "@/lib/teams/access";
import { listTeams } from "@/lib/teams/members";

const tabs = [
  { label: "Notes", path: "" },
  { label: "Members", path: "/members" },
  ...teamTabs,
  { label: "Settings", path: "/settings" },
];

// This check covers only the header: Next can render a page without it. Each calls requireTeam().
export default async function TeamLayout({ params, children }: LayoutProps<"/teams/[teamId]">) {
  // A layout does not know the address, so it is the page that sends a visitor to sign in.
  if (!(await getUser())) return children;
  const { teamId, teamName, userId } = await requireTeam((await params).teamId);
  const teams = (await listTeams(userId)).map(({ id, name }) => ({ id, name }));
  const links = tabs.map(({ label, path }) => ({ label, href: `/teams/${teamId}${path}` }));

  return (
    <>
      <div className="grid gap-2">
        <PageHeader title={teamName}>
          <TeamSwitcher currentId={teamId} teams={teams} />
        </PageHeader>
        <NavTabs label="Team" links={links} className="border-b" />
      </div>
      {children}
    </>
  );
}
