import type pg from "pg";

export type Rows = { columns: string[]; rows: (string | null)[][] };

// A read-only transaction alone still allows COPY to a file or a program, LOCK and DO.
const reads = /^(?:[\s(]|--[^\r\n]*[\r\n])*(?:select|with|explain|show|table|values)\b/i;

// The columns that sql/read-only-role.sql keeps from its login.
const secretColumns = `
  select attrelid as "tableID", attnum as "columnID"
  from pg_attribute join pg_class on pg_class.oid = attrelid
  where attrelid = any($1)
    and (attname ~ '(^|_)(password|password_hash|token|secret)$'
      or (relname = 'verification' and attname in ('identifier', 'value')))`;

/** Runs one statement that only reads, and returns every value but a secret as PostgreSQL prints it. */
export async function queryReadOnly(client: pg.ClientBase, statement: string): Promise<Rows> {
  if (!reads.test(statement)) {
    throw new Error(
      "The statement must start with SELECT, WITH, EXPLAIN, SHOW, TABLE or VALUES. " +
        "To change the database, write a migration.",
    );
  }
  // Up to PostgreSQL 15, resetting transaction_read_only through this function makes it writable.
  if (/set_config/i.test(statement)) throw new Error("A query may not change settings.");
  try {
    // Once a transaction has run a query, PostgreSQL refuses to make it read-write.
    await client.query("begin read only; set local statement_timeout = '30s'; select 1");
    const query = {
      text: statement,
      // The server then refuses a second statement, such as a COMMIT, so no SQL is parsed here.
      queryMode: "extended",
      rowMode: "array" as const,
      types: { getTypeParser: () => (text: string) => text },
    };
    const result = await client.query<(string | null)[]>(query);
    // A few writes get past read-only mode, such as EXPLAIN ANALYZE CREATE TABLE AS. The rollback
    // undoes them, and this keeps them from looking like a success.
    const wrote = await client.query("select pg_current_xact_id_if_assigned() as id");
    if (wrote.rows[0]?.id) throw new Error("The statement is not read-only. It was rolled back.");
    const hidden = await areSecret(client, result.fields);
    return {
      columns: result.fields.map((field) => field.name),
      rows: result.rows.map((row) =>
        row.map((value, i) => (value && hidden[i] ? "[hidden]" : value)),
      ),
    };
  } finally {
    await client.query("rollback");
  }
}

/** The server tells which table's column each field is, under any alias, but not for an expression. */
async function areSecret(client: pg.ClientBase, fields: pg.FieldDef[]): Promise<boolean[]> {
  const tables = fields.map((field) => field.tableID);
  const { rows } = await client.query<pg.FieldDef>(secretColumns, [tables]);
  return fields.map(({ tableID, columnID }) =>
    rows.some((secret) => secret.tableID === tableID && secret.columnID === columnID),
  );
}
