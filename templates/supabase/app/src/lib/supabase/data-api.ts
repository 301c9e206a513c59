// Supabase serves the public schema over HTTP to whoever has the publishable key, as the role anon
// or authenticated. These steps run at each migration, and do nothing where neither role exists.
// biome-ignore-all lint/plugin/database: names cannot be bound, and these come quoted from the catalog
import type { ClientBase } from "pg";

/** Runs before migrations, so that a grant on a new object is one that somebody wrote. */
export async function stopAutomaticGrants(client: ClientBase): Promise<void> {
  const roles = await apiRoles(client);
  if (roles.length === 0) return;
  for (const kind of ["tables", "sequences", "functions"]) {
    await client.query(
      `alter default privileges in schema public revoke all on ${kind} from ${roles.join(", ")}`,
    );
  }
}

/**
 * Turns on row-level security for every table, and takes the API's privileges from whatever was
 * not opened on purpose. The app is not affected, because it connects as the tables' owner.
 */
export async function closeDataApi(client: ClientBase): Promise<void> {
  const roles = await apiRoles(client);
  if (roles.length === 0) return;

  // First, because a policy on a table without row-level security has been protecting nothing.
  const open = await client.query<{ kind: string; name: string }>(openByAccident, [roles]);
  for (const { kind, name } of open.rows) {
    await client.query(`revoke all on ${kind} ${name} from public, ${roles.join(", ")}`);
    console.log(`Closing ${name} to the Data API`);
  }
  // A second barrier, which holds if somebody later runs GRANT ALL ON ALL TABLES.
  const bare = await client.query<{ name: string }>(withoutRowSecurity);
  for (const { name } of bare.rows) {
    await client.query(`alter table ${name} enable row level security`);
  }
}

async function apiRoles(client: ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ rolname: string }>(
    "select rolname from pg_roles where rolname in ('anon', 'authenticated')",
  );
  return rows.map((row) => row.rolname);
}

const notInExtension = (catalog: string, oid: string) => `not exists (
  select from pg_depend where classid = '${catalog}'::regclass and objid = ${oid} and deptype = 'e')`;

const notMarked = (catalog: string, oid: string) =>
  `coalesce(obj_description(${oid}, '${catalog}'), '') not like '@data-api%'`;

const ourRelation = `c.relnamespace = 'public'::regnamespace and pg_has_role(c.relowner, 'usage')
  and ${notInExtension("pg_class", "c.oid")}`;

const withoutRowSecurity = `
  select c.oid::regclass::text as name from pg_class c
  where ${ourRelation} and c.relkind in ('r', 'p') and not c.relrowsecurity`;

// A view or a function that runs as its caller reaches only what the caller can, so it is left alone.
const openByAccident = `
  with api as (select oid from pg_roles where rolname = any($1))
  select 'table' as kind, c.oid::regclass::text as name from pg_class c
  where ${ourRelation}
    and case
      when c.relkind in ('r', 'p') then not (c.relrowsecurity and exists (
        select from pg_policy, api
        where polrelid = c.oid and (api.oid = any(polroles) or polroles = '{0}')))
      when c.relkind in ('v', 'm', 'f') then ${notMarked("pg_class", "c.oid")} and not exists (
        select from pg_options_to_table(c.reloptions)
        where option_name = 'security_invoker' and option_value in ('true', 'on', 'yes', '1'))
    end
    and exists (
      select from api
      where has_table_privilege(api.oid, c.oid, 'delete, truncate, trigger')
        or has_any_column_privilege(api.oid, c.oid, 'select, insert, update, references'))
  union all
  select 'routine', p.oid::regprocedure::text from pg_proc p
  where p.pronamespace = 'public'::regnamespace and pg_has_role(p.proowner, 'usage') and p.prosecdef
    and ${notInExtension("pg_proc", "p.oid")} and ${notMarked("pg_proc", "p.oid")}
    and exists (select from api where has_function_privilege(api.oid, p.oid, 'execute'))
  order by name`;
