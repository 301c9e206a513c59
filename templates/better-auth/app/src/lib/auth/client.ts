import type { BetterAuthClientPlugin } from "better-auth/client";
import { createAuthClient } from "better-auth/react";
import type { emailLinks } from "./email-links/plugin";
import type { signInWays } from "./methods/plugin";
import type { resetLinks } from "./reset";
import { leaveTab } from "./tab/shown-user";

const emailLinksClient = {
  id: "email-links",
  $InferServerPlugin: {} as typeof emailLinks,
  pathMethods: { "/email-link/resend": "POST" },
} satisfies BetterAuthClientPlugin;

const resetLinksClient = {
  id: "reset-links",
  $InferServerPlugin: {} as typeof resetLinks,
} satisfies BetterAuthClientPlugin;

/** Any client that signs people in needs this: it goes on to the page for the second factor. */
export const signInWaysClient = {
  id: "sign-in-ways",
  $InferServerPlugin: {} as typeof signInWays,
  fetchPlugins: [
    {
      id: "second-factor",
      name: "Second factor",
      hooks: {
        async onError({ error }) {
          if (error.code !== "SECOND_FACTOR_REQUIRED") return;
          leaveTab(error.url);
          // The form stays busy until the page has gone, and shows no error.
          await new Promise(() => {});
        },
      },
    },
  ],
} satisfies BetterAuthClientPlugin;

// Forms use this and not server actions: rate limits apply only to requests that reach /api/auth.
export const authClient = createAuthClient({
  plugins: [emailLinksClient, resetLinksClient, signInWaysClient],
});
