import { NewAddressForm } from "./link-forms";
import { hasPassword } from "./signed-in-account";

export { ConfirmAddressForm } from "./link-forms";

export async function ChangeAddressForm({ next }: { next: string }) {
  return <NewAddressForm next={next} hasPassword={await hasPassword()} />;
}
