import type { Metadata } from "next";
import { CreateKeyForm } from "@/components/api-keys/create-key-form";
import { KeyList } from "@/components/api-keys/key-list";
import { Section } from "@/components/forms/section";
import { PageHeader } from "@/components/page-header";
import { requireUser } from "@/lib/auth/session";
import { appUrl } from "@/lib/env";

export const metadata: Metadata = { title: "API keys" };

export default async function ApiKeysPage() {
  const user = await requireUser("/api-keys");

  return (
    <>
      <PageHeader
        title="API keys"
        description="A key lets a program use the API as you. Keep it as secret as a password."
      />
      <Section title="New key" description="Make one for each program, and name it after that.">
        <CreateKeyForm />
      </Section>
      <Section
        title="Your keys"
        description="Resetting a forgotten password revokes them all. Changing it in Settings does not."
      >
        <KeyList userId={user.id} />
      </Section>
      <Section title="Try it" description="Send the key in a header, never in the address.">
        <code className="block rounded-control bg-muted px-3 py-2 text-sm wrap-anywhere">
          {`curl -H "Authorization: Bearer $API_KEY" ${appUrl()}/api/v1/me`}
        </code>
      </Section>
    </>
  );
}
