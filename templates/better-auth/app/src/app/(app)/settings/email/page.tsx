import type { Metadata } from "next";
import { ChangeAddressForm, ConfirmAddressForm } from "@/components/auth/address-forms";
import { Section } from "@/components/forms/section";
import { PageHeader } from "@/components/page-header";
import { Badge } from "@/components/ui/badge";
import { safeNext } from "@/lib/auth/redirects";
import { requireUser } from "@/lib/auth/session";
import { canSendMail } from "@/lib/mail";

export const metadata: Metadata = { title: "Email address" };

export default async function EmailPage({ searchParams }: PageProps<"/settings/email">) {
  const user = await requireUser("/settings/email");
  const next = safeNext((await searchParams).next ?? "/settings/email");
  const hasMailer = canSendMail();

  return (
    <>
      <PageHeader title="Email address" description="What you sign in with, and where we write." />
      <Section title="Current address" description={`For the account with the id ${user.id}.`}>
        <div className="grid gap-4">
          <p className="flex flex-wrap items-center gap-x-3 gap-y-1 font-medium wrap-anywhere">
            {user.email}
            {user.emailVerified && <Badge variant="success">Confirmed</Badge>}
            {!user.emailVerified && hasMailer && <Badge variant="warning">Not confirmed</Badge>}
          </p>
          {!user.emailVerified && hasMailer && <ConfirmAddressForm next={next} />}
        </div>
      </Section>
      <Section
        title="Change it"
        description={
          hasMailer
            ? "It changes once you open the link that we send to the new address."
            : "It changes at once."
        }
      >
        <ChangeAddressForm next={next} />
      </Section>
    </>
  );
}
