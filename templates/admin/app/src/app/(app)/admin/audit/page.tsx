import type { Metadata } from "next";
import Link from "next/link";
import { AuditList } from "@/components/admin/audit-list";
import { PageHeader } from "@/components/page-header";
import { Button } from "@/components/ui/button";
import { Card, CardContent } from "@/components/ui/card";
import { requireAdmin } from "@/lib/admin/access";
import { listAudit } from "@/lib/admin/audit";

export const metadata: Metadata = { title: "Audit trail" };

export default async function AdminAuditPage({ searchParams }: PageProps<"/admin/audit">) {
  await requireAdmin();
  const page = await listAudit((await searchParams).page);

  return (
    <>
      <PageHeader title="Audit trail" description="Every change that an admin made, newest first.">
        <Button asChild variant="outline">
          <Link href="/admin">All users</Link>
        </Button>
      </PageHeader>
      <Card>
        <CardContent>
          <AuditList page={page} path="/admin/audit" />
        </CardContent>
      </Card>
    </>
  );
}
