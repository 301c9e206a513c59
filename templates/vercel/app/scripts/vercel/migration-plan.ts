import { createHash } from "node:crypto";

const withChecksum = (text: string) =>
  `${text}#${createHash("sha256").update(text).digest("hex").slice(0, 6)}`;

/**
 * One name for a database, whatever the password, port or pooler. It ends in a checksum, because
 * a mistyped name for production would make production look like a preview's database.
 */
export function databaseName({ hostname, username, pathname }: URL): string {
  // Where many projects share a pooler's host, the login is ROLE.PROJECT.
  const project = /\.([^.]+)$/.exec(username)?.[1];
  const host = hostname.toLowerCase().replace("-pooler.", ".");
  return withChecksum(`${project ? `${project}@` : ""}${host}${pathname}`);
}

/** Whether this build migrates `database`. Throws if the deployment must not go ahead. */
export function shouldMigrate(
  environment: string | undefined,
  database: string,
  production: string,
): boolean {
  const file = "scripts/vercel/production-database.ts";
  if (production && production !== withChecksum(production.split("#")[0] ?? "")) {
    throw new Error(`The name in ${file} is mistyped. Copy it from a production build's log.`);
  }
  if (environment === "production") {
    // Or previews would go on protecting the database that production has moved away from.
    if (production && production !== database) {
      throw new Error(`Production now uses ${database}. If that is right, put it in ${file}.`);
    }
    return true;
  }
  if (database === production) {
    throw new Error("This preview has production's DATABASE_URL. Give Preview one of its own.");
  }
  return environment === "preview" && production !== "";
}
