export type Target = { kind: "embedded"; folder: string } | { kind: "server"; url: URL };

const expected = "postgres://user:password@host/database, or pglite:.data/pglite for local work";

/** The database that an environment key names. Errors never repeat the value: it has a password. */
export function targetFrom(key: string): Target {
  const value = process.env[key]?.trim();
  if (!value) {
    throw new Error(`${key} is not set. Locally, run the setup script. Expected ${expected}.`);
  }
  const folder = /^pglite:(.+)$/.exec(value)?.[1];
  if (folder) return { kind: "embedded", folder };
  if (!/^postgres(ql)?:\/\//.test(value) || !URL.canParse(value)) {
    throw new Error(`${key} is not a database address. Expected ${expected}.`);
  }
  return { kind: "server", url: new URL(value) };
}

/** Names a database without its password, so that a command can say where it acts. */
export function describeTarget(target: Target): string {
  if (target.kind === "embedded") return `the embedded database in ${target.folder}`;
  const { username, host, pathname } = target.url;
  return `${host}${pathname}${username ? ` as ${username}` : ""}`;
}

/**
 * Migrations prefer a direct connection, but only to the database that DATABASE_URL names.
 * Otherwise a production address left in .env.local would take a migration meant for another.
 */
export function migrationTarget(): Target {
  const main = targetFrom("DATABASE_URL");
  if (main.kind === "embedded" || !process.env.DATABASE_URL_UNPOOLED) return main;
  const direct = targetFrom("DATABASE_URL_UNPOOLED");
  const same =
    direct.kind === "server" &&
    direct.url.host === main.url.host.replace("-pooler.", ".") &&
    direct.url.pathname === main.url.pathname &&
    tenantOf(direct.url) === tenantOf(main.url);
  return same ? direct : main;
}

/** A pooler that many projects share tells them apart by the login: role.project. */
const tenantOf = (url: URL) => url.username.split(".")[1];

export function queryTarget(): Target {
  return targetFrom(process.env.DATABASE_URL_READONLY ? "DATABASE_URL_READONLY" : "DATABASE_URL");
}
