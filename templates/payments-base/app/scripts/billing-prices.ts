import { provider } from "@/generated/payment-provider";
import { createPrices } from "@/lib/billing/create-prices";
import { freePlan, paidPlans } from "@/lib/billing/plans";
import { loadEnv } from "./load-env";

try {
  if (process.argv.length > 2) throw new Error("It takes no arguments, and reads plans.ts.");
  loadEnv();
  await createPrices(provider, { freePlan, paidPlans }, console.log);
} catch (error) {
  const reason = error instanceof Error ? error.message : String(error);
  console.error(`Stopped before ${provider.name} had every price. ${reason}`);
  process.exitCode = 1;
}
