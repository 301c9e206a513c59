// TEAM-1 to TEAM-3, as far as text and the schema can show them. teams.test.ts tries them.
import { readdirSync, readFileSync } from "node:fs";
import { is } from "drizzle-orm";
import { getTableConfig, PgTable } from "drizzle-orm/pg-core";
import { expect, it } from "vitest";
import * as schema from "@/generated/schema";
import { team } from "./schema";

const sources = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((file) => /\.tsx?$/.test(file) && !file.includes(".test."))
  .map((file) => ({ file: file.replaceAll("\\", "/"), text: readFileSync(`src/${file}`, "utf8") }));

const teamTables = Object.entries<unknown>(schema).flatMap(([name, table]) =>
  is(table, PgTable) && "teamId" in table ? [{ ...getTableConfig(table), name }] : [],
);

/** The statements that read, change or delete from one of `tables` without inTeam. */
function unscoped(text: string, tables: string[]): string[] {
  return text
    .split(/;\r?\n/)
    .filter((statement) => !/\/\/ All teams: \S/.test(statement))
    .flatMap((statement) =>
      tables.filter((name) => {
        const query = new RegExp(`(\\.(from|update|delete|\\$count)\\(\\s*|\\.query\\.)${name}\\b`);
        return query.test(statement) && !new RegExp(`inTeam\\(\\s*${name},`).test(statement);
      }),
    );
}

it("finds a query that is not limited to a team", () => {
  const text = `await db.select().from(a).where(inTeam(a, access));
await db.delete(b).where(eq(b.id, id));
// All teams: a nightly total
await db.$count(c);`;
  expect(unscoped(text, ["a", "b", "c"])).toEqual(["b"]);
});

it("every query on a team's table uses inTeam, or has an `// All teams: reason` comment above", () => {
  // Memberships and invitations are how a team is found in the first place.
  const own = ["teamMember", "teamInvitation"];
  const names = teamTables.map(({ name }) => name).filter((name) => !own.includes(name));
  const found = sources.flatMap(({ file, text }) =>
    unscoped(text, names).map((name) => `${file}: ${name}`),
  );
  expect(found).toEqual([]);
});

it("every table with a teamId is deleted with its team", () => {
  expect(teamTables.map(({ name }) => name)).toContain("teamMember");
  const loose = teamTables.filter(
    ({ foreignKeys }) =>
      !foreignKeys.some(
        (key) => key.reference().foreignTable === team && key.onDelete === "cascade",
      ),
  );
  expect(loose.map(({ name }) => name)).toEqual([]);
});

it("every page and route handler below [teamId] checks the membership itself", () => {
  const unchecked = sources
    .filter(({ file }) => /\/\[teamId\]\/(.*\/)?(page|route)\.tsx?$/.test(file))
    .filter(({ text }) => !/await (requireTeam|findTeamAccess)\(/.test(text));
  expect(unchecked.map(({ file }) => file)).toEqual([]);
});
