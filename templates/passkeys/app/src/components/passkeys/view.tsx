import type { SignInView } from "@/lib/auth/methods/types";
import { AddPasskeyDialog, PasskeyButton } from "./buttons";

export const passkeyView: SignInView = {
  id: "passkeys",
  // A passkey is added to an account that exists.
  Button: ({ next, isSignUp }) => !isSignUp && <PasskeyButton next={next} />,
  Add: ({ hasPassword }) => <AddPasskeyDialog hasPassword={hasPassword} />,
};
