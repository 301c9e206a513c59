import "server-only";
import { provider } from "@/generated/payment-provider";

/** Whether the payment provider has its keys. Until then nothing is sent to it. */
export function isBillingReady(): boolean {
  return provider.missingKeys().length === 0;
}
