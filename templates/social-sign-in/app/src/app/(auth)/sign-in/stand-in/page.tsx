import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { AuthCard } from "@/components/auth/auth-card";
import { EmailField, NameField } from "@/components/auth/fields";
import { CheckboxField } from "@/components/forms/fields";
import { Button } from "@/components/ui/button";
import { isStandIn, providers } from "@/lib/social-sign-in/providers";

export const metadata: Metadata = { title: "Local stand-in", robots: { index: false } };

export default async function StandInPage({ searchParams }: PageProps<"/sign-in/stand-in">) {
  const { provider: id, state } = await searchParams;
  const provider = providers.find((it) => it.id === id);
  if (!provider || !isStandIn(provider) || typeof state !== "string") notFound();

  return (
    <AuthCard
      title={`Stand-in for ${provider.label}`}
      description={`Only shown locally, until ${provider.label}’s keys are set. Be anybody you like.`}
      alternative={{ prompt: "Not now?", label: "Go back", href: "/sign-in" }}
    >
      <form action={`/api/auth/callback/${provider.id}`} className="grid gap-4">
        <input type="hidden" name="state" value={state} />
        <NameField />
        <EmailField name="code" />
        <CheckboxField
          name="verified"
          label={`${provider.label} has verified this address`}
          defaultChecked
        />
        <div className="grid gap-2">
          <Button type="submit">Continue</Button>
          <Button type="submit" name="error" value="access_denied" variant="outline" formNoValidate>
            Refuse access
          </Button>
        </div>
      </form>
    </AuthCard>
  );
}
