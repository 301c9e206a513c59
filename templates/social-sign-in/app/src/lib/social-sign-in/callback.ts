// What happens between a provider's answer and Better Auth's signing the person in.
import "server-only";
import type { OAuthProvider } from "better-auth";
import { getOAuthState } from "better-auth/api";
import { z } from "zod";
import type { Context } from "@/lib/auth/context";
import { claimAddress } from "@/lib/auth/email-links/claim";
import { findAccount } from "@/lib/auth/email-links/store";
import { limits } from "@/lib/auth/limits";
import { signInOf } from "@/lib/auth/methods/admit";
import { wasRemoved } from "@/lib/auth/methods/ways";
import { safeNext } from "@/lib/auth/redirects";
import { appUrl } from "@/lib/env";
import { canSendMail } from "@/lib/mail";
import { reportServerError } from "@/lib/report-error";

export const timeLimit = { milliseconds: 10_000 };

/** Better Auth's providers take no abort signal, so a slow call is left behind. */
function inTime<Result>(call: Promise<Result>): Promise<Result> {
  const signal = AbortSignal.timeout(timeLimit.milliseconds);
  return new Promise((resolve, reject) => {
    signal.onabort = () => reject(new Error("The provider did not answer in time."));
    call.then(resolve, reject);
  });
}

/** The provider with a time limit on each call, and our checks of the person whom it names. */
export function withChecks(ctx: Context, provider: OAuthProvider): OAuthProvider {
  return {
    ...provider,
    validateAuthorizationCode: (code) => inTime(provider.validateAuthorizationCode(code)),
    async getUserInfo(tokens) {
      const info = await inTime(provider.getUserInfo(tokens)).catch((error) => {
        reportServerError(error, `${provider.name} did not say who is signing in.`);
        return null;
      });
      const state = await getOAuthState();
      if (!info || !state) return info;
      const next = safeNext(state.callbackURL);
      Object.assign(signInOf(ctx), { method: provider.id, next });

      const accountId = String(await provider.accountSubject({ tokens, profile: info.data }));
      const key = { providerId: provider.id, accountId };
      const isConnected = async () =>
        Boolean(await ctx.context.internalAdapter.findAccountByKey(key));
      if (await isConnected()) {
        signInOf(ctx).isStillValid = isConnected;
        return info;
      }

      const refuse = (error: string) => {
        const page = new URL(state.errorURL ?? "/sign-in", appUrl());
        page.searchParams.set("error", error);
        return ctx.redirect(page.href);
      };
      const email = z.email().max(limits.emailMax).toLowerCase().safeParse(info.user.email).data;
      // Anybody can give a provider somebody else's address.
      if (!email || info.user.emailVerified !== true) throw refuse("ADDRESS_NOT_VERIFIED");
      if (state.link) return info;

      const owner = await findAccount({ email });
      if (owner && (await wasRemoved(owner.id, provider.id))) throw refuse("METHOD_REMOVED");
      // With no mailer nobody can confirm an address, so no account is given away for one.
      if (owner && !owner.emailVerified && !canSendMail()) throw refuse("account_not_linked");
      const page = await claimAddress(email, next);
      if (page) throw ctx.redirect(page);
      return info;
    },
  };
}
