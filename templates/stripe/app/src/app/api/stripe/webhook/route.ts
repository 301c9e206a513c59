import Stripe from "stripe";
import { syncAfterChange } from "@/lib/billing/team-sync";
import { readBody } from "@/lib/read-body";
import { idOf, isStripeReady } from "@/lib/stripe/client";

/** Anybody can post here, and the body is read before its signature is checked. */
const MAX_BYTES = 5_000_000;

// Public: the signature is this route's access check.
export async function POST(request: Request): Promise<Response> {
  const secret = process.env.STRIPE_WEBHOOK_SECRET?.trim();
  if (!secret || !isStripeReady()) return new Response("Stripe is not set up.", { status: 503 });

  // The signature covers the exact bytes, so the body must not be parsed first.
  const body = (await readBody(request, MAX_BYTES))?.toString();
  if (body === undefined) return new Response("The body is too long.", { status: 413 });
  if (!(await isSigned(body, request.headers.get("stripe-signature") ?? "", secret))) {
    return new Response("The signature is not valid.", { status: 400 });
  }

  // Not constructEvent, which throws on a thin event. Its type starts with "v1." or "v2.", so it is
  // ignored below like any other that we do not use.
  const event: Stripe.Event = JSON.parse(body);
  const customerId = customerOf(event);
  // A failure is left to become a 500: that is what makes Stripe send the event again.
  if (customerId) await syncAfterChange(customerId);
  return new Response(null, { status: 204 });
}

async function isSigned(body: string, header: string, secret: string): Promise<boolean> {
  const { signature, DEFAULT_TOLERANCE } = Stripe.webhooks;
  try {
    return (await signature?.verifyHeaderAsync(body, header, secret, DEFAULT_TOLERANCE)) === true;
  } catch (error) {
    if (error instanceof Stripe.errors.StripeSignatureVerificationError) return false;
    throw error;
  }
}

function customerOf(event: Stripe.Event): string | undefined {
  switch (event.type) {
    case "customer.deleted":
      return event.data.object.id;
    case "customer.subscription.created":
    case "customer.subscription.updated":
    case "customer.subscription.deleted":
    case "customer.subscription.paused":
    case "customer.subscription.resumed":
    // The last chance to put a team's seats right before they are charged.
    case "invoice.upcoming":
    // A bank debit settles or bounces with no change to the subscription (STRIPE-4).
    case "invoice.paid":
    case "invoice.payment_failed":
    case "invoice.voided":
    case "invoice.marked_uncollectible": {
      const { customer } = event.data.object;
      return customer ? idOf(customer) : undefined;
    }
    default:
      return undefined;
  }
}
