import type { Metadata } from "next";
import Link from "next/link";
import { DevicesCard } from "@/components/auth/devices-card";
import { ServicesToSetUp } from "@/components/auth/services-to-set-up";
import { PageHeader } from "@/components/page-header";
import { Button } from "@/components/ui/button";
import {
  Card,
  CardContent,
  CardDescription,
  CardFooter,
  CardHeader,
  CardTitle,
} from "@/components/ui/card";
import { DashboardCards } from "@/generated/dashboard-cards";
import { requireUser } from "@/lib/auth/session";
import { formatDate } from "@/lib/format-date";

export const metadata: Metadata = { title: "Dashboard" };

export default async function DashboardPage() {
  const user = await requireUser("/dashboard");

  return (
    <>
      <PageHeader title="Dashboard" description={`Welcome, ${user.name}.`} />
      <div className="grid gap-stack md:grid-cols-[repeat(auto-fit,minmax(18rem,1fr))]">
        <Card>
          <CardHeader>
            <CardTitle asChild>
              <h2>Account</h2>
            </CardTitle>
            <CardDescription>Member since {formatDate(user.createdAt)}.</CardDescription>
          </CardHeader>
          <CardContent className="flex-1 text-sm">
            <p className="truncate font-medium">{user.name}</p>
            <p className="truncate text-muted-foreground">{user.email}</p>
          </CardContent>
          <CardFooter>
            <Button asChild variant="outline" size="sm">
              <Link href="/settings">Edit account</Link>
            </Button>
          </CardFooter>
        </Card>
        <DashboardCards userId={user.id} />
        <DevicesCard userId={user.id} />
      </div>
      <ServicesToSetUp />
    </>
  );
}
