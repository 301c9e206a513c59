import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { withNext } from "@/lib/auth/redirects";
import { getAuth } from "@/lib/auth/server";
import { getUser } from "@/lib/auth/session";
import { ChangeAddressForm } from "./address-forms";
import { ResendLinkForm } from "./link-forms";
import { OutboxLink } from "./outbox-link";

/** Says where this browser's link went. With none waiting, it sends the visitor on to `next`. */
export async function AwaitedLink({ next }: { next: string }) {
  const user = await getUser();
  const link = await getAuth().api.getAwaitedEmailLink({ headers: await headers() });
  if (!link) redirect(user ? next : withNext("/sign-in", next));

  return (
    <>
      <p className="wrap-anywhere">
        We sent an email to <span className="font-medium">{link.email}</span>. Its link works for a
        day.
      </p>
      {link.outboxUrl && <OutboxLink url={link.outboxUrl} />}
      <ResendLinkForm />
      {/* An older account may have an address that its user cannot read. */}
      {link.purpose !== "sign-up" && (
        <details key={link.email} className="text-sm">
          <summary className="cursor-pointer text-primary">Use another address</summary>
          <div className="pt-4">
            <ChangeAddressForm next={next} />
          </div>
        </details>
      )}
    </>
  );
}
