// The former path of this module. Delete this file once nothing imports it.
export * from "@/lib/billing/schema";
