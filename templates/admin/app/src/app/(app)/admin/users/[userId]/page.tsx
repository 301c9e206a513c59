import type { Metadata } from "next";
import Link from "next/link";
import { notFound } from "next/navigation";
import { AuditList } from "@/components/admin/audit-list";
import { BillingSection } from "@/components/admin/billing-section";
import { ReasonField } from "@/components/admin/reason-field";
import { StandingBadge } from "@/components/admin/standing-badge";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Section } from "@/components/forms/section";
import { PageHeader } from "@/components/page-header";
import { Button } from "@/components/ui/button";
import { requireAdmin } from "@/lib/admin/access";
import { restoreUser, signOutUser, suspendUser } from "@/lib/admin/actions";
import { listAudit } from "@/lib/admin/audit";
import { findUser, type UserRow } from "@/lib/admin/users";
import { listDevices } from "@/lib/auth/devices";
import { formatDate } from "@/lib/format-date";

// Not the user's name: titles reach browser history and analytics.
export const metadata: Metadata = { title: "User" };

export default async function AdminUserPage(props: PageProps<"/admin/users/[userId]">) {
  await requireAdmin();
  const user = (await findUser((await props.params).userId)) ?? notFound();
  const devices = await listDevices(user.id);
  const history = await listAudit((await props.searchParams).page, user.id);
  const facts = {
    Email: `${user.email} (${user.emailVerified ? "verified" : "not verified"})`,
    Id: <code>{user.id}</code>,
    "Signed up": formatDate(user.createdAt),
    Status: <StandingBadge user={user} />,
  };

  return (
    <>
      <PageHeader title={user.name}>
        <Button asChild variant="outline">
          <Link href="/admin">All users</Link>
        </Button>
      </PageHeader>
      <Section
        title="Account"
        description="Until the address is verified, it may be somebody else's."
      >
        <dl className="grid grid-cols-[auto_1fr] gap-x-6 gap-y-3 text-sm">
          {Object.entries(facts).map(([label, value]) => (
            <div key={label} className="contents">
              <dt className="text-muted-foreground">{label}</dt>
              <dd className="min-w-0 wrap-anywhere">{value}</dd>
            </div>
          ))}
        </dl>
      </Section>
      <Section title="Sessions" description="Where they signed in most recently.">
        <div className="grid justify-items-start gap-3 text-sm">
          {devices.map(({ sessionId, name, signedInAt }) => (
            <p key={sessionId}>
              {name} <span className="text-muted-foreground">since {formatDate(signedInAt)}</span>
            </p>
          ))}
          {devices.length === 0 ? (
            <p className="text-muted-foreground">Not signed in anywhere.</p>
          ) : (
            <ActionDialog
              trigger="End sessions"
              title={`Sign ${user.email} out everywhere?`}
              description="They can sign in again. To keep them out, suspend the account."
              label="Sign them out"
              pendingLabel="Signing out…"
              action={signOutUser.bind(null, user.id)}
            />
          )}
        </div>
      </Section>
      <Section title="Suspension" description="It closes every way in. Their data stays.">
        <Suspension user={user} />
      </Section>
      <BillingSection user={user} />
      <Section title="History" description="What admins did to this account.">
        <AuditList page={history} path={`/admin/users/${user.id}`} />
      </Section>
    </>
  );
}

function Suspension({ user }: { user: UserRow }) {
  if (user.suspendedAt) {
    return (
      <div className="grid justify-items-start gap-3 text-sm">
        <p className="wrap-anywhere">
          Suspended on {formatDate(user.suspendedAt)}: {user.suspendedFor}
        </p>
        <ActionDialog
          trigger="Restore"
          title={`Restore ${user.email}?`}
          description="They can sign in again, and all else that they had works as before."
          label="Restore account"
          pendingLabel="Restoring…"
          variant="default"
          action={restoreUser.bind(null, user.id)}
        />
      </div>
    );
  }
  if (user.adminSince) {
    return (
      <p className="text-sm text-muted-foreground">
        An admin cannot be suspended. Take the role away first, with <code>admin:revoke</code>.
      </p>
    );
  }
  return (
    <ActionDialog
      trigger="Suspend"
      title={`Suspend ${user.email}?`}
      description="They are signed out at once, and stay out until an admin restores the account."
      label="Suspend account"
      pendingLabel="Suspending…"
      action={suspendUser.bind(null, user.id)}
    >
      <ReasonField />
    </ActionDialog>
  );
}
