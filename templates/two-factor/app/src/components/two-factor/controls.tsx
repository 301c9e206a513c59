"use client";

import Image from "next/image";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { renderSVG } from "uqr";
import { AuthDialog, AuthForm } from "@/components/auth/auth-form";
import { PasswordField } from "@/components/auth/fields";
import { ShownOnce } from "@/components/auth/shown-once";
import { Button } from "@/components/ui/button";
import { AppCodeField } from "./code-form";
import { messages, post } from "./request";

type Codes = { backupCodes: string[] };
type SetUp = Codes & { totpURI: string };

export function TwoFactorControls({ isOn, hasPassword }: { isOn: boolean; hasPassword: boolean }) {
  const router = useRouter();
  const [setUp, setSetUp] = useState<SetUp>();
  const [codes, setCodes] = useState<string[]>();

  function finish(backupCodes?: string[]) {
    setSetUp(undefined);
    setCodes(backupCodes);
    router.refresh();
  }

  if (setUp) {
    const onDone = () => finish(setUp.backupCodes);
    return <ScanStep uri={setUp.totpURI} onDone={onDone} onCancel={() => finish()} />;
  }
  const form = { messages, children: hasPassword && <PasswordField label="Current password" /> };
  const sendTo =
    <Data,>(endpoint: string) =>
    (field: (name: string) => string) =>
      post<Data>(endpoint, { password: field("password") });

  return (
    <>
      {codes && (
        <ShownOnce
          key={codes[0]}
          title="Save your backup codes"
          note="Each gets you in once if you lose your app. They are not shown again."
          value={codes.join("\n")}
        />
      )}
      <div key={String(isOn)} className="flex flex-wrap gap-2">
        {isOn ? (
          <>
            <AuthDialog
              trigger="New backup codes"
              title="Make new backup codes?"
              description="The ones that you have now stop working."
              label="Make new codes"
              send={sendTo<Codes>("generate-backup-codes")}
              onAnswer={({ backupCodes }) => finish(backupCodes)}
              {...form}
            />
            <AuthDialog
              trigger="Turn off"
              title="Turn off two-factor authentication?"
              description="Signing in no longer takes a code."
              label="Turn off"
              variant="destructive"
              send={sendTo("disable")}
              onSuccess={() => finish()}
              {...form}
            />
          </>
        ) : (
          <AuthDialog
            trigger="Turn on"
            title="Turn on two-factor authentication"
            description="Next you scan a QR code with an authenticator app. Once it is on, your other devices are signed out."
            label="Continue"
            send={sendTo<SetUp>("enable")}
            onAnswer={setSetUp}
            {...form}
          />
        )}
      </div>
    </>
  );
}

function ScanStep({ uri, onDone, onCancel }: { uri: string; onDone(): void; onCancel(): void }) {
  // Black on white in every theme, which is what cameras read.
  const picture = `data:image/svg+xml,${encodeURIComponent(renderSVG(uri, { border: 4 }))}`;
  return (
    <AuthForm
      label="Turn on"
      pendingLabel="Checking…"
      messages={messages}
      secondary={
        <Button type="button" variant="outline" onClick={onCancel}>
          Cancel
        </Button>
      }
      send={(field) => post("verify-totp", { code: field("code") })}
      onSuccess={onDone}
    >
      <p>
        Scan this with your authenticator app, or{" "}
        <a href={uri} className="text-primary underline underline-offset-4">
          open it on this device
        </a>
        .
      </p>
      <Image src={picture} alt="QR code for your authenticator app" width={196} height={196} />
      <p className="text-muted-foreground">
        Or enter this key:{" "}
        <code className="select-all break-all text-foreground">
          {new URL(uri).searchParams.get("secret")}
        </code>
      </p>
      <AppCodeField />
    </AuthForm>
  );
}
