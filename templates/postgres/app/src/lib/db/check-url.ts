import "server-only";
import { adjustPoolConfig } from "@/generated/pool-config";
import { targetFrom } from "./target";

/** Throws if no pool could be made for DATABASE_URL. It opens no connection. */
export function checkDatabaseUrl(): void {
  const target = targetFrom("DATABASE_URL");
  if (target.kind === "server") adjustPoolConfig({ connectionString: target.url.href });
}
