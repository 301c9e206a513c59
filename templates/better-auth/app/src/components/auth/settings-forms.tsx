import { Badge } from "@/components/ui/badge";
import { signInViews } from "@/generated/sign-in-views";
import { isLastWay, listWays, PASSWORD } from "@/lib/auth/methods/ways";
import { formatDate } from "@/lib/format-date";
import { DeleteAccountForm } from "./account-forms";
import { hasPassword, signedInAccount } from "./signed-in-account";
import { AddPasswordDialog, ChangePasswordDialog, RemoveWayDialog } from "./way-dialogs";

export { ProfileForm } from "./account-forms";
// Its name in a settings page that was edited while a password was the only way to sign in.
export { SignInSettings as ChangePasswordForm };

/** The user's ways to sign in, and whatever the installed methods offer to add. */
export async function SignInSettings({ email }: { email: string }) {
  const owner = await signedInAccount();
  if (!owner) return null;
  const ways = await listWays(owner);
  const props = {
    userId: owner.id,
    hasPassword: await hasPassword(),
    methods: ways.filter((way) => !way.problem).map((way) => way.method),
  };

  return (
    <div className="grid gap-4">
      <ul aria-label="Ways to sign in" className="divide-y text-sm">
        {ways.map((way) => {
          const name = way.name ? `${way.label}: ${way.name}` : way.label;
          return (
            <li
              key={way.id}
              className="flex flex-wrap items-center gap-2 py-3 first:pt-0 last:pb-0"
            >
              <div className="min-w-0 flex-1 basis-24">
                <p className="font-medium wrap-anywhere">{name}</p>
                <p className="text-muted-foreground">
                  {way.problem ?? (way.addedAt && `Added ${formatDate(way.addedAt)}`)}
                </p>
              </div>
              {way.id === PASSWORD.id && <ChangePasswordDialog email={email} />}
              {isLastWay(way, ways) ? (
                !way.problem && <Badge variant="secondary">Your only way in</Badge>
              ) : (
                <RemoveWayDialog id={way.id} name={name} hasPassword={props.hasPassword} />
              )}
            </li>
          );
        })}
      </ul>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {!props.hasPassword && <AddPasswordDialog email={email} />}
        {signInViews.map(({ id, Add }) => Add && <Add key={id} {...props} />)}
      </div>
      {signInViews.map(({ id, Settings }) => Settings && <Settings key={id} {...props} />)}
    </div>
  );
}

export async function DeleteAccountDialog() {
  return <DeleteAccountForm hasPassword={await hasPassword()} />;
}
