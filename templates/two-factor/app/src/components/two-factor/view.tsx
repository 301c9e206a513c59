import { Badge } from "@/components/ui/badge";
import type { SettingsProps, SignInView } from "@/lib/auth/methods/types";
import { findTwoFactor } from "@/lib/two-factor/store";
import { TwoFactorControls } from "./controls";

async function Settings({ userId, hasPassword }: SettingsProps) {
  const state = await findTwoFactor(userId);
  return (
    <div className="grid gap-4 border-t pt-4 text-sm">
      <div className="grid gap-1">
        <div className="flex flex-wrap items-center gap-2">
          <h3 className="font-medium">Two-factor authentication</h3>
          <Badge variant={state ? "success" : "secondary"}>{state ? "On" : "Off"}</Badge>
        </div>
        <p className="text-muted-foreground">
          Signing in also takes a code from an authenticator app.
          {state && ` Backup codes left: ${state.backupCodesLeft}.`}
        </p>
      </div>
      <TwoFactorControls isOn={state !== undefined} hasPassword={hasPassword} />
    </div>
  );
}

export const twoFactorView: SignInView = { id: "two-factor", Settings };
