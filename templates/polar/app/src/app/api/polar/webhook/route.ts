import { forgetCustomer } from "@/lib/billing/sync";
import { syncAfterChange } from "@/lib/billing/team-sync";
import { missingPolarKeys } from "@/lib/polar/client";
import { webhooks } from "@/lib/polar/sdk";
import { readBody } from "@/lib/read-body";

/** Anybody can post here, and the body is read before its signature is checked. */
const MAX_BYTES = 5_000_000;

type Event = Awaited<ReturnType<typeof webhooks.validateEvent>>;

// Public: the signature is this route's access check.
export async function POST(request: Request): Promise<Response> {
  const secret = process.env.POLAR_WEBHOOK_SECRET?.trim();
  if (!secret || missingPolarKeys().length > 0) {
    return new Response("Polar is not set up.", { status: 503 });
  }

  // The signature covers the exact bytes, so the body must not be parsed first.
  const body = (await readBody(request, MAX_BYTES))?.toString();
  if (body === undefined) return new Response("The body is too long.", { status: 413 });

  let event: Event;
  try {
    const headers = Object.fromEntries(request.headers);
    event = await webhooks.validateEvent(body, headers, secret);
  } catch (error) {
    // It is signed, and newer than the SDK. Ten refusals in a row would switch the endpoint off.
    if (error instanceof webhooks.PolarWebhookUnknownTypeError) return accepted();
    if (!(error instanceof webhooks.PolarWebhookVerificationError)) throw error;
    return new Response("The signature is not valid.", { status: 400 });
  }

  const customer = customerOf(event);
  // A failure is left to become a 500: that is what makes Polar send the event again.
  // Only an event can tell of a deletion. The API answers 404, as it does to a wrong token.
  if (customer?.deleted) await forgetCustomer(customer.id);
  else if (customer) await syncAfterChange(customer.id);
  return accepted();
}

const accepted = () => new Response(null, { status: 204 });

function customerOf(event: Event): { id: string; deleted: boolean } | undefined {
  switch (event.type) {
    case "customer.deleted":
      return { id: event.data.id, deleted: true };
    case "subscription.created":
    case "subscription.updated":
    case "subscription.active":
    case "subscription.canceled":
    case "subscription.uncanceled":
    case "subscription.past_due":
    case "subscription.paused":
    case "subscription.resumed":
    case "subscription.cycled":
    case "subscription.revoked":
      return { id: event.data.customer_id, deleted: Boolean(event.data.customer.deleted_at) };
    default:
      return undefined;
  }
}
