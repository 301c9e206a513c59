import Stripe from "stripe";
import { isBillingReady } from "@/lib/billing/ready";
import { syncCustomer } from "@/lib/billing/sync";

// Public: the signature is this route's access check.
export async function POST(request: Request): Promise<Response> {
  const secret = process.env.STRIPE_WEBHOOK_SECRET?.trim();
  if (!secret || !isBillingReady()) return new Response("Stripe is not set up.", { status: 503 });

  let event: Stripe.Event;
  try {
    // The signature covers the exact bytes, so the body must not be parsed first.
    const signature = request.headers.get("stripe-signature") ?? "";
    event = await Stripe.webhooks.constructEventAsync(await request.text(), signature, secret);
  } catch {
    return new Response("The signature is not valid.", { status: 400 });
  }

  const customerId = customerOf(event);
  // A failure is left to become a 500: that is what makes Stripe send the event again.
  if (customerId) await syncCustomer(customerId);
  return new Response(null, { status: 204 });
}

function customerOf(event: Stripe.Event): string | undefined {
  switch (event.type) {
    case "customer.deleted":
      return event.data.object.id;
    case "customer.subscription.created":
    case "customer.subscription.updated":
    case "customer.subscription.deleted":
    case "customer.subscription.paused":
    case "customer.subscription.resumed": {
      const { customer } = event.data.object;
      return typeof customer === "string" ? customer : customer.id;
    }
    default:
      return undefined;
  }
}
