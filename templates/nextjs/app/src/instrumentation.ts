export { onRequestError } from "@/generated/request-error-handlers";

export async function register() {
  // Next also compiles this file for the edge runtime, where Node.js modules do not exist.
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { startServer } = await import("@/lib/startup");
    await startServer();
  }
}
