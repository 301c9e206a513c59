// One of the processes that sharing.test.ts starts: test-process.ts FOLDER count|hold|serve
import { connect } from "../connection";

const [folder = "", job] = process.argv.slice(2);
const { pool, close } = connect({ kind: "embedded", folder });
const report = (line: string) => process.stdout.write(`${line}\n`);

// Waiting for a word lets the test start several at the same instant.
report("ready");
await new Promise((resolve) => process.stdin.once("data", resolve));

if (job === "count") {
  // Read, then write: this loses counts if transactions interleave or the folder is opened twice.
  for (let i = 0; i < 15; i++) {
    const client = await pool.connect();
    await client.query("begin; create table if not exists counter as select 0 as n");
    const { rows } = await client.query("select n from counter");
    await client.query("update counter set n = $1", [rows[0].n + 1]);
    await client.query("commit");
    client.release();
  }
  await close();
  process.stdin.destroy();
} else {
  await pool.query("create table if not exists note (body text)");
  await pool.query("insert into note values ($1)", [`committed by ${process.pid}`]);
  if (job === "hold") {
    const client = await pool.connect();
    await client.query("begin; insert into note values ('uncommitted')");
  }
  report("working");
}
