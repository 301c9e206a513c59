import type { Metadata } from "next";
import {
  ChangePasswordForm,
  DeleteAccountDialog,
  ProfileForm,
} from "@/components/auth/settings-forms";
import { Section } from "@/components/forms/section";
import { PageHeader } from "@/components/page-header";
import { requireUser } from "@/lib/auth/session";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage() {
  const user = await requireUser("/settings");

  return (
    <>
      <PageHeader title="Settings" description="Your profile, your password and your account." />
      <Section title="Profile" description="How you appear in the app.">
        <ProfileForm name={user.name} email={user.email} />
      </Section>
      <Section title="Password" description="Changing it signs out your other devices.">
        <ChangePasswordForm email={user.email} />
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
