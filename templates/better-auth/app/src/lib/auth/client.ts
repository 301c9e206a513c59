import { createAuthClient } from "better-auth/react";

// Forms use this and not server actions: rate limits apply only to requests that reach /api/auth.
export const authClient = createAuthClient();
