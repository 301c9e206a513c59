import type { SignInView } from "@/lib/auth/methods/types";
import { readyProviders } from "@/lib/social-sign-in/providers";
import { ConnectDialog, ContinueButton, ProviderError } from "./buttons";

export const socialView: SignInView = {
  id: "social-sign-in",
  Button: ({ next }) => (
    <>
      <ProviderError />
      {readyProviders().map(({ id, label }) => (
        <ContinueButton key={id} provider={id} label={label} next={next} />
      ))}
    </>
  ),
  Add: ({ methods, hasPassword }) =>
    readyProviders()
      .filter(({ id }) => !methods.includes(id))
      .map(({ id, label }) => (
        <ConnectDialog key={id} provider={id} label={label} hasPassword={hasPassword} />
      )),
  Settings: () => <ProviderError />,
};
