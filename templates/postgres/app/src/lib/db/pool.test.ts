import { sql } from "drizzle-orm";
import { describe, expect, it, vi } from "vitest";
import { getDb } from "./index";
import { outsideTransaction } from "./pooled-drizzle";
import { hasPooler, onPostgres, runOnTestServer, setUpTestDatabase } from "./testing";

const POOL_SIZE = 10;

const transact = () => getDb().transaction((tx) => tx.execute(sql`select pg_sleep(0.02)`));
const useWholePool = () => Promise.allSettled(Array.from({ length: POOL_SIZE }, transact));
const lentOut = () => getDb().$client.totalCount - getDb().$client.idleCount;

async function databaseName(): Promise<string> {
  return (await getDb().$client.query("select current_database() as name")).rows[0].name;
}

const disconnect = (name: string) =>
  runOnTestServer(
    `select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`,
  );

describe("inside a transaction", () => {
  setUpTestDatabase();
  const one = sql`select 1 as n`;

  it("DB-6: the pool refuses a query and a second transaction", async () => {
    const db = getDb();
    await expect(db.transaction(() => db.execute(one))).rejects.toMatchObject({
      cause: { message: expect.stringContaining("DB-6") },
    });
    await expect(db.transaction(transact)).rejects.toThrow("DB-6");
  });

  it("the pool still serves other callers, and work that was left for later", async () => {
    let release = () => {};
    const committed = new Promise<void>((resolve) => {
      release = resolve;
    });
    const waiting = await getDb().transaction(async () => [
      outsideTransaction(() => getDb().execute(one)),
      committed.then(() => getDb().execute(one)),
    ]);
    release();
    expect((await Promise.all(waiting)).map(({ rows }) => rows)).toEqual([[{ n: 1 }], [{ n: 1 }]]);
  });
});

const routes = [
  { route: "directly", runs: onPostgres, throughPooler: false },
  { route: "through a pooler", runs: hasPooler, throughPooler: true },
];

for (const { route, runs, throughPooler } of routes) {
  describe.runIf(runs)(`the pool, connected ${route}`, () => {
    setUpTestDatabase({ throughPooler });

    // PgBouncer holds each BEGIN for its query_wait_timeout, two minutes by default, and then fails it.
    it("works again after an outage", { timeout: 180_000 }, async () => {
      const name = await databaseName();
      await useWholePool();
      await runOnTestServer(`alter database ${name} allow_connections false`);
      await disconnect(name);
      const during = await useWholePool();
      expect(during.map(({ status }) => status)).toEqual(Array(POOL_SIZE).fill("rejected"));
      expect(lentOut()).toBe(0);

      await runOnTestServer(`alter database ${name} allow_connections true`);
      // A pooler waits a little before it tries the server again.
      await vi.waitFor(transact, { timeout: 25_000, interval: 200 });
      const after = await useWholePool();
      expect(after.map(({ status }) => status)).toEqual(Array(POOL_SIZE).fill("fulfilled"));
    });

    it("gets its connection back when BEGIN is refused", async () => {
      const config = { isolationLevel: "no such level" as "serializable" };
      await expect(getDb().transaction(async () => {}, config)).rejects.toThrow("begin");
      expect(lentOut()).toBe(0);
    });

    it("reports the first error, and gets its connection back, when ROLLBACK fails", async () => {
      const name = await databaseName();
      const failing = getDb().transaction(async (tx) => {
        await disconnect(name);
        await vi.waitFor(() => expect(tx.execute(sql`select 1`)).rejects.toThrow());
        throw new Error("the first error");
      });
      await expect(failing).rejects.toThrow("the first error");
      expect(lentOut()).toBe(0);
    });

    it("undoes a transaction that throws, and keeps its connection", async () => {
      await vi.waitFor(transact, { timeout: 25_000, interval: 200 });
      const connections = getDb().$client.totalCount;
      const failing = getDb().transaction(async (tx) => {
        await tx.execute(sql`create table undone ()`);
        throw new Error("changed my mind");
      });
      await expect(failing).rejects.toThrow("changed my mind");
      expect(getDb().$client.idleCount).toBe(connections);
      const { rows } = await getDb().execute(sql`select to_regclass('undone') as name`);
      expect(rows).toEqual([{ name: null }]);
    });
  });
}
