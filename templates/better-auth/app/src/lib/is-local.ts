import "server-only";
import { appUrl } from "@/lib/env";

/** Whether the app runs on a developer's machine. Notes about keys are not for customers. */
export function isLocal(): boolean {
  if (process.env.NODE_ENV === "development") return true;
  return ["localhost", "127.0.0.1", "[::1]"].includes(new URL(appUrl()).hostname);
}
