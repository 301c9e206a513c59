export type PostHogConfig = { key: string; host: string };

/**
 * Undefined until both values are set. The host has no default, because the SDKs' own is in the
 * US and would be sent a European project's events.
 */
export function posthogConfig(): PostHogConfig | undefined {
  // Next.js inlines these for the browser only when they are spelt out in full.
  const key = process.env.NEXT_PUBLIC_POSTHOG_KEY?.trim();
  const host = process.env.NEXT_PUBLIC_POSTHOG_HOST?.trim();
  return key && host ? { key, host } : undefined;
}
