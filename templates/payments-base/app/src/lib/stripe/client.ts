// For pages that were written while Stripe was the provider. Delete it once nothing imports it.
export { isBillingReady as isStripeReady } from "@/lib/billing/ready";
