import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { EnvKey } from "@/generated/env";

type LocalKey = Pick<EnvKey, "name" | "local" | "secret" | "note">;

/**
 * Appends to an env file each key that `defined` lacks, and returns their names. Appending is the
 * only write, so the file's bytes, mode and any symlink to it stay as they are.
 *
 * `defined` holds the keys of every env file in use: a line added here would hide one in `.env`.
 */
export function appendMissingKeys(
  path: string,
  keys: readonly LocalKey[],
  defined: Readonly<Record<string, string | undefined>>,
): string[] {
  const existing = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (existing.includes("\0")) {
    throw new Error(`${path} looks like UTF-16, which Next.js cannot read. Save it as UTF-8.`);
  }

  // A copy of .env.example has its secrets blank. Of two lines for one key, the later one wins.
  const missing = keys.filter((key) =>
    key.secret ? !defined[key.name] : defined[key.name] === undefined,
  );
  if (missing.length === 0) return [];

  const lines = missing.flatMap((key) => [
    "",
    ...(key.note ? key.note.split(/\r?\n/).map((line) => `# ${line}`) : []),
    `${key.name}=${key.secret ? randomBytes(32).toString("base64url") : quote(key)}`,
  ]);
  if (existing === "") lines.unshift("# This machine's settings and secrets. Git ignores it.");
  else if (!existing.endsWith("\n")) lines.unshift("");

  const eol = existing.includes("\r\n") ? "\r\n" : "\n";
  appendFileSync(path, lines.join(eol) + eol, { mode: 0o600 });
  return missing.map((key) => key.name);
}

function quote({ name, local }: LocalKey): string {
  if (/^[\w.:/@+=,-]*$/.test(local)) return local;
  const mark = ["'", "`"].find((candidate) => !local.includes(candidate));
  if (!mark) throw new Error(`The local value of ${name} cannot be quoted in an env file.`);
  // Next.js expands $NAME inside every kind of quotes.
  return mark + local.replaceAll("$", "\\$") + mark;
}
