import { AsyncLocalStorage } from "node:async_hooks";
import { drizzle, type NodePgDatabase } from "drizzle-orm/node-postgres";
import type { Pool } from "pg";
import * as schema from "@/generated/schema";

// Next evaluates this module once per bundle, and a transaction can call into another bundle.
const shared = globalThis as { currentTransaction?: AsyncLocalStorage<{ isOpen: boolean }> };
shared.currentTransaction ??= new AsyncLocalStorage();
const current = shared.currentTransaction;

function refuseInTransaction(): void {
  if (!current.getStore()?.isOpen) return;
  throw new Error(
    "DB-6: this query goes through the pool from inside a transaction. It would not be rolled " +
      "back, and could wait for ever for a connection. Use `tx`, or move it out of the transaction.",
  );
}

/** Runs `work` as if another request had started it. For a test of two that overlap. */
export function outsideTransaction<T>(work: () => PromiseLike<T>): Promise<T> {
  return current.run({ isOpen: false }, async () => await work());
}

/**
 * Drizzle on a pool, with a `transaction` that always gives its connection back. Drizzle's own
 * keeps the connection for ever when BEGIN fails, so a short outage would empty the pool.
 * While a transaction is open, the code inside it can query only through its `tx`.
 */
export function pooledDrizzle(pool: Pool): NodePgDatabase<typeof schema> & { $client: Pool } {
  const guarded = new Proxy(pool, {
    get(target, name) {
      if (name === "query" || name === "connect") refuseInTransaction();
      return Reflect.get(target, name);
    },
  });
  const db = drizzle(guarded, { schema });
  db.transaction = async (work, config) => {
    const client = await guarded.connect();
    let failedWork: { error: unknown } | undefined;
    let endedCleanly = false;
    try {
      const result = await drizzle(client, { schema }).transaction(async (tx) => {
        const state = { isOpen: true };
        try {
          return await current.run(state, async () => await work(tx));
        } catch (error) {
          failedWork = { error };
          throw error;
        } finally {
          // What the transaction left for later, as with `after`, may use the pool.
          state.isOpen = false;
        }
      }, config);
      endedCleanly = true;
      return result;
    } catch (error) {
      // Any other error came from BEGIN, COMMIT or ROLLBACK.
      endedCleanly = failedWork !== undefined && failedWork.error === error;
      // When ROLLBACK fails too, the first error is the one that says what went wrong.
      throw failedWork ? failedWork.error : error;
    } finally {
      // A connection that may still be inside a transaction is closed, not lent to another request.
      client.release(!endedCleanly);
    }
  };
  return db;
}
