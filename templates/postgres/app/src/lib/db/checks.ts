import "server-only";
import { setTimeout as sleep } from "node:timers/promises";
import { adjustPoolConfig } from "@/generated/pool-config";
import { getDb } from "./index";
import { targetFrom } from "./target";

/** Throws if no pool could be made for DATABASE_URL. It opens no connection. */
export function checkDatabaseUrl(): void {
  const target = targetFrom("DATABASE_URL");
  if (target.kind === "server") adjustPoolConfig({ connectionString: target.url.href });
}

/** Rejects unless the database answers soon, through the pool that requests use. */
export async function pingDatabase(): Promise<void> {
  // The embedded database may have to be opened first.
  const limit = targetFrom("DATABASE_URL").kind === "embedded" ? 20_000 : 2000;
  // pg's own limit frees the connection, but does not count the wait for one.
  const ping = { text: "select 1", query_timeout: limit };
  await Promise.race([
    getDb().$client.query(ping),
    sleep(limit, undefined, { ref: false }).then(() => {
      throw new Error(`The database did not answer within ${limit / 1000} s.`);
    }),
  ]);
}
