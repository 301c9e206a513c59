import "server-only";
import Stripe from "stripe";

const keys = ["STRIPE_SECRET_KEY", "STRIPE_WEBHOOK_SECRET"];

export function missingStripeKeys(): string[] {
  return keys.filter((key) => !process.env[key]?.trim());
}

/** Both keys, because without the webhook a cancelled customer would keep their plan for ever. */
export function isStripeReady(): boolean {
  return missingStripeKeys().length === 0;
}

export function getStripe(): Stripe {
  const key = process.env.STRIPE_SECRET_KEY?.trim();
  if (!key || !isStripeReady()) {
    throw new Error(`Stripe is not set up: ${missingStripeKeys().join(" and ")} must be set.`);
  }
  return connect(key);
}

/** For making prices, which needs no webhook. A key of any other form might be a live one. */
export function getStripeSandbox(): Stripe {
  const key = process.env.STRIPE_SECRET_KEY?.trim();
  if (!key) throw new Error("Set STRIPE_SECRET_KEY in .env.local to a sandbox key (sk_test_).");
  if (!/^[rs]k_test_/.test(key)) {
    throw new Error("STRIPE_SECRET_KEY is not a sandbox key (sk_test_), so nothing was sent.");
  }
  return connect(key);
}

function connect(key: string): Stripe {
  // Short, because somebody is waiting. The SDK's default is 80 seconds.
  return new Stripe(key, { timeout: 10_000, maxNetworkRetries: 1, telemetry: false, ...mock() });
}

/** STRIPE_MOCK_PORT sends every call to a mock on this machine. It cannot name another host. */
function mock() {
  const port = process.env.STRIPE_MOCK_PORT;
  return port ? ({ protocol: "http", host: "127.0.0.1", port } as const) : {};
}

/** Stripe gives a related object as its id, or whole if it was expanded. */
export function idOf(object: string | { id: string }): string {
  return typeof object === "string" ? object : object.id;
}
