import "server-only";
import type { OAuthProvider } from "better-auth";
import { github, google } from "better-auth/social-providers";
import { appUrl, usesStandIn } from "@/lib/env";

/** By Better Auth's id. The keys are that id in capitals, with _CLIENT_ID and _CLIENT_SECRET. */
export const providers = [
  { id: "google", label: "Google", create: google },
  { id: "github", label: "GitHub", create: github },
] as const;

type Provider = (typeof providers)[number];

/** Begins the stand-in's account ids, so that none can match a real one. */
export const STAND_IN_PREFIX = "stand-in:";

function keysOf({ id }: Provider) {
  const clientId = process.env[`${id.toUpperCase()}_CLIENT_ID`]?.trim();
  const clientSecret = process.env[`${id.toUpperCase()}_CLIENT_SECRET`]?.trim();
  return clientId && clientSecret ? { clientId, clientSecret } : undefined;
}

export const isStandIn = (provider: Provider) =>
  !keysOf(provider) && usesStandIn("SOCIAL_STAND_IN");

/** Those that people can sign in with now. */
export const readyProviders = () => providers.filter((it) => keysOf(it) || isStandIn(it));

/** Better Auth's client for a provider that is ready, for one request. */
export function clientFor(provider: Provider, request: Request | undefined): OAuthProvider {
  const keys = keysOf(provider);
  if (!keys) return standIn(provider, request);
  // Signing in with a bare ID token would go around the checks that the callback makes.
  return provider.create({ ...keys, prompt: "select_account", disableIdTokenSignIn: true });
}

/** Believes whatever its page sends to the callback. The address takes the place of the code. */
function standIn({ id, label }: Provider, request: Request | undefined): OAuthProvider {
  const form = new URL(request?.url ?? appUrl()).searchParams;
  const email = form.get("code")?.trim().toLowerCase();
  const user = { email, name: form.get("name") ?? "", emailVerified: form.has("verified") };
  return {
    id,
    name: label,
    createAuthorizationURL: ({ state }) =>
      new URL(`/sign-in/stand-in?${new URLSearchParams({ provider: id, state })}`, appUrl()),
    validateAuthorizationCode: async () => ({}),
    getUserInfo: async () => ({ user, data: {} }),
    accountSubject: () => STAND_IN_PREFIX + email,
  };
}
