import { signInViews } from "@/generated/sign-in-views";
import { PasswordSignInForm, PasswordSignUpForm } from "./password-forms";

export { ForgotPasswordForm, ResetPasswordForm } from "./reset-forms";

export function SignInForm({ next }: { next: string }) {
  return (
    <>
      <PasswordSignInForm next={next} />
      <OtherMethods next={next} isSignUp={false} />
    </>
  );
}

export function SignUpForm({ next }: { next: string }) {
  return (
    <>
      <PasswordSignUpForm next={next} />
      <OtherMethods next={next} isSignUp />
    </>
  );
}

function OtherMethods(props: { next: string; isSignUp: boolean }) {
  return (
    // A method that is not set up shows nothing, and then the dividing line is alone.
    <div className="grid gap-2 has-[>:only-child]:hidden">
      <p className="mb-2 flex items-center gap-3 text-sm text-muted-foreground before:flex-1 before:border-t after:flex-1 after:border-t">
        or
      </p>
      {signInViews.map(({ id, Button }) => Button && <Button key={id} {...props} />)}
    </div>
  );
}
