import type { Metadata } from "next";
import Form from "next/form";
import Link from "next/link";
import { Pager } from "@/components/admin/pager";
import { StandingBadge } from "@/components/admin/standing-badge";
import { PageHeader } from "@/components/page-header";
import { Button } from "@/components/ui/button";
import { Card, CardContent } from "@/components/ui/card";
import { Input } from "@/components/ui/input";
import {
  Table,
  TableBody,
  TableCell,
  TableHead,
  TableHeader,
  TableRow,
} from "@/components/ui/table";
import { requireAdmin } from "@/lib/admin/access";
import { adminLimits } from "@/lib/admin/limits";
import { searchUsers } from "@/lib/admin/users";
import { formatDate } from "@/lib/format-date";

export const metadata: Metadata = { title: "Users" };

export default async function AdminUsersPage({ searchParams }: PageProps<"/admin">) {
  await requireAdmin();
  const query = await searchParams;
  const q = typeof query.q === "string" ? query.q.trim() : "";
  const page = await searchUsers(q, query.page);

  return (
    <>
      <PageHeader title="Users" description="Every account on this site, newest first.">
        <Button asChild variant="outline">
          <Link href="/admin/audit">Audit trail</Link>
        </Button>
      </PageHeader>
      <Card>
        <CardContent className="grid gap-4">
          <search>
            <Form action="/admin" className="flex max-w-reading gap-2">
              <Input
                key={q}
                type="search"
                name="q"
                aria-label="Name, email or id"
                placeholder="Name, email or id"
                defaultValue={q}
                maxLength={adminLimits.searchMax}
              />
              <Button type="submit">Search</Button>
            </Form>
          </search>
          {page.total === 0 ? (
            <p className="text-sm text-muted-foreground">No account matches that.</p>
          ) : (
            <Table>
              <TableHeader>
                <TableRow>
                  <TableHead>User</TableHead>
                  <TableHead>Status</TableHead>
                  <TableHead className="max-sm:hidden">Signed up</TableHead>
                </TableRow>
              </TableHeader>
              <TableBody>
                {page.rows.map((user) => (
                  <TableRow key={user.id}>
                    <TableCell className="whitespace-normal wrap-anywhere">
                      <Link
                        href={`/admin/users/${user.id}`}
                        className="font-medium text-primary hover:underline"
                      >
                        {user.name}
                      </Link>
                      <p className="text-muted-foreground">{user.email}</p>
                    </TableCell>
                    <TableCell>
                      <StandingBadge user={user} />
                    </TableCell>
                    <TableCell className="max-sm:hidden">{formatDate(user.createdAt)}</TableCell>
                  </TableRow>
                ))}
              </TableBody>
            </Table>
          )}
          <Pager page={page} path="/admin" query={q ? { q } : {}} />
        </CardContent>
      </Card>
    </>
  );
}
