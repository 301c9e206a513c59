// Keeps the example from a deployed app's users. Your own features need no such file.
import { isDeployed } from "@/lib/env";

export async function showsExample(): Promise<boolean> {
  return !isDeployed();
}
