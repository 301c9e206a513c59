import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { type AuthError, messageFor } from "@/lib/auth/messages";
import { LockoutLinks } from "./lockout-links";

const FINAL = ["INVALID_TOKEN", "LOCKED_OUT", "METHOD_REMOVED"];

/** Why an emailed link did not open, and a way to try again where that may help. */
export function RefusedLink(props: { error: AuthError; messages?: Record<string, string> }) {
  const { code = "" } = props.error;
  return (
    <>
      <Alert variant="destructive">
        <AlertDescription>{messageFor(props.error, props.messages)}</AlertDescription>
      </Alert>
      {code === "LOCKED_OUT" && <LockoutLinks />}
      {!FINAL.includes(code) && <Button onClick={() => window.location.reload()}>Try again</Button>}
    </>
  );
}
