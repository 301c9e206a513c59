import "server-only";
import { provider as vendor } from "@/generated/payment-provider";
import { isDeployed } from "@/lib/env";
import type { PaymentProvider } from "./provider";
import { isStandInCustomer, standIn } from "./stand-in/provider";

/** The local stand-in sells the plans until the vendor has its keys, and never in a deployed app. */
export function isStandInOn(): boolean {
  return !isDeployed() && vendor.missingKeys().length > 0;
}

/** Whether a plan can be bought. */
export function isBillingReady(): boolean {
  return vendor.missingKeys().length === 0 || isStandInOn();
}

/** Those whose rows count. The vendor's always do, also while its keys are missing. */
export function providersInUse(): PaymentProvider[] {
  return isStandInOn() ? [vendor, standIn] : [vendor];
}

/** Where a customer is, or where a new one would be made. */
export function providerOf(customerId: string | undefined): PaymentProvider {
  return isStandInOn() && (!customerId || isStandInCustomer(customerId)) ? standIn : vendor;
}
