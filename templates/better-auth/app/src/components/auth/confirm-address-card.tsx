import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";
import { getUser } from "@/lib/auth/session";
import { canSendMail } from "@/lib/mail";
import { ConfirmAddressForm } from "./link-forms";

/** For a user whose session began before addresses were verified. */
export async function ConfirmAddressCard(_props: { userId: string }) {
  const user = await getUser();
  if (!user || user.emailVerified || !canSendMail()) return null;
  return (
    <Card>
      <CardHeader>
        <CardTitle asChild>
          <h2>Confirm your email</h2>
        </CardTitle>
        <CardDescription className="wrap-anywhere">
          We have not checked {user.email} yet. Your next sign-in will ask for it.
        </CardDescription>
      </CardHeader>
      <CardContent>
        <ConfirmAddressForm next="/dashboard" />
      </CardContent>
    </Card>
  );
}
