import Link from "next/link";
import { Button } from "@/components/ui/button";
import type { SettingsProps, SignInView } from "@/lib/auth/methods/types";
import { wasRemoved } from "@/lib/auth/methods/ways";
import { withNext } from "@/lib/auth/redirects";
import { METHOD } from "@/lib/magic-link/link";
import { canSendMail } from "@/lib/mail";
import { TurnOnDialog } from "./forms";

async function Add({ userId, hasPassword }: SettingsProps) {
  const isOffered = canSendMail() && (await wasRemoved(userId, METHOD));
  return isOffered && <TurnOnDialog hasPassword={hasPassword} />;
}

export const magicLinkView: SignInView = {
  id: "magic-link",
  Button: ({ next }) =>
    canSendMail() && (
      <Button asChild variant="outline">
        <Link href={withNext("/sign-in/link", next)}>Email me a link</Link>
      </Button>
    ),
  Add,
};
