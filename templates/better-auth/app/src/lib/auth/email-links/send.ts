import "server-only";
import { appUrl } from "@/lib/env";
import { type Mail, usesOutbox } from "@/lib/mail";
import * as emails from "../address-emails";
import type { Context } from "../context";
import { sendCounted } from "../counted-mail";
import { linkLifetimes } from "../limits";
import { hashToken, newToken } from "../tokens";
import { type Account, findAccount, findLink, type LinkRequest, saveLink, stateOf } from "./store";
import { isUnfinished } from "./unconfirmed";

// Names the link that this browser asked for last. Whoever opens a link proves only that they can
// read the inbox. This cookie, or a password, shows that they also made the request.
const requestCookie = ({ context }: Context) =>
  context.createAuthCookie("email_link", { maxAge: linkLifetimes.opens });

/** Browsers never send a fragment, so the token stays out of access logs and Referer headers. */
export const linkPath = (token: string) => `/verify-email#token=${token}`;

/** The link that this browser is waiting for, if it can still be opened. */
export async function findAwaitedLink(ctx: Context): ReturnType<typeof findLink> {
  const id = await ctx.getSignedCookie(requestCookie(ctx).name, ctx.context.secret);
  return id ? findLink(id) : undefined;
}

/**
 * Emails a link, and throws if it was not sent. A message goes out whether or not the address has
 * an account, and only its words differ. So neither the answer nor a failure reveals who has one.
 */
export async function sendLink(ctx: Context, owner: Account, request: LinkRequest): Promise<void> {
  const token = newToken();
  const id = hashToken(token);
  const url = appUrl() + linkPath(token);

  await sendCounted(request.purpose, request.email, async () => {
    const outboxUrl = usesOutbox() ? url : undefined;
    await saveLink(id, { request, userId: owner.id, accountState: stateOf(owner), outboxUrl });
    return compose(owner, request, url);
  });
  const { name, attributes } = requestCookie(ctx);
  await ctx.setSignedCookie(name, id, ctx.context.secret, attributes);
}

async function compose(
  owner: Account,
  { purpose, email }: LinkRequest,
  url: string,
): Promise<Mail> {
  if (purpose === "confirm") return emails.confirmEmail(email, url);
  if (purpose === "change") {
    const holder = await findAccount({ email });
    const isFree = !holder || (await isUnfinished(holder.id));
    return isFree ? emails.newAddressEmail(email, url) : emails.addressTakenEmail(email, url);
  }
  if (owner.emailVerified) return emails.addressTakenEmail(email, url);
  return owner.passwordHash ? emails.takeOverEmail(email, url) : emails.confirmEmail(email, url);
}
