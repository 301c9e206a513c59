import type { Metadata } from "next";
import type { ReactNode } from "react";
import {
  ChangePasswordForm,
  DeleteAccountDialog,
  ProfileForm,
} from "@/components/auth/settings-forms";
import { PageHeader } from "@/components/page-header";
import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";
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

function Section(props: { title: string; description: string; children: ReactNode }) {
  return (
    <Card className="md:grid md:grid-cols-[2fr_3fr]">
      <CardHeader>
        <CardTitle asChild>
          <h2>{props.title}</h2>
        </CardTitle>
        <CardDescription>{props.description}</CardDescription>
      </CardHeader>
      <CardContent className="max-w-reading">{props.children}</CardContent>
    </Card>
  );
}
