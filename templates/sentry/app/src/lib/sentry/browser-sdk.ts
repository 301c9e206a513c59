import { init } from "@sentry/nextjs";
import { sentryOptions } from "./options";

// Importing the package itself lazily would pull in all of it. Named exports can be tree-shaken.
export { captureException, setUser } from "@sentry/nextjs";

export function startSentry(): void {
  init({ ...sentryOptions, dsn: process.env.NEXT_PUBLIC_SENTRY_DSN });
}
