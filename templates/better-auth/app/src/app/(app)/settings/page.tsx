import type { Metadata } from "next";
import { DeleteAccountDialog, ProfileForm, SignInSettings } from "@/components/auth/settings-forms";
import { Section } from "@/components/forms/section";
import { PageHeader } from "@/components/page-header";
import { requireUser } from "@/lib/auth/session";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage() {
  const user = await requireUser("/settings");

  return (
    <>
      <PageHeader title="Settings" description="Your profile, how you sign in, and your account." />
      <Section title="Profile" description="How you appear in the app.">
        <ProfileForm name={user.name} email={user.email} />
      </Section>
      <Section
        title="Ways to sign in"
        description="Changing your password or removing a way signs out your other devices."
      >
        <SignInSettings email={user.email} />
      </Section>
      <Section
        title="Delete account"
        description="Your account and its data are removed, and anything that you pay for ends at once."
      >
        <DeleteAccountDialog />
      </Section>
    </>
  );
}
