// Which variables hold whole rows, and so every column that their table has or will get.
import { getTableColumns, is } from "drizzle-orm";
import { PgTable } from "drizzle-orm/pg-core";
import * as schema from "@/generated/schema";
import { argumentsOf, type Code, flowOf } from "./code";

const EVERY_COLUMN =
  /\.select\(\)\s*\.from\((\w+)\)|\.query\.(\w+)\.find\w+\((?![^;]*columns:)|\.(?:insert|update)\((\w+)\)[^;]*\.returning\(\)/;

/** A join with no columns named, or the table itself among them. */
const WHOLE_USER = /\.select\(\)[^;]*Join\(\s*user,|\.select\(\{(?:[^)]*[,:])?\s*user\s*[,}]/;

/** The table whose whole rows an expression gives. One that picks fields afterwards gives none. */
function tableOf(code: Code, expression: string): string | undefined {
  const flow = flowOf(code, expression);
  if (WHOLE_USER.test(flow) && !flow.includes(".map(")) return "user";
  if (/\.map\(|\.select\(\{|return (\w+ && )?\{ \w+: \w+\.\w+,/.test(flow)) return undefined;
  return EVERY_COLUMN.exec(flow)?.slice(1).find(Boolean);
}

/** The table of each variable in a declaration that holds whole rows. */
export function wholeRows(code: Code): Map<string, string> {
  const rows = new Map<string, string>();
  function note(name: string | undefined, table: string | undefined): void {
    if (name && table) rows.set(name, table);
  }
  for (const match of code.text.matchAll(/const \[([^=]+)\] = await Promise\.all\(\[/g)) {
    const names = match[1]?.split(",") ?? [];
    for (const [index, part] of argumentsOf(match).entries()) {
      note(names[index]?.match(/\w+/)?.[0], tableOf(code, part));
    }
  }
  for (const [, name, value = ""] of code.text.matchAll(
    /const [[{ ]*(\w+)[^=;]*= \(?await (?!Promise|require)([^;]+);/g,
  )) {
    note(name, tableOf(code, value));
  }
  for (const [, list = "", item] of code.text.matchAll(/(\w+)\.map\(\((\w+)/g))
    note(item, rows.get(list));
  return rows;
}

/** The tables whose whole rows are in a value, such as `{ data: notes }` or `await list()`. */
export function tablesIn(code: Code, value: string): string[] {
  const rows = wholeRows(code);
  const names = value.match(/(?<![.\w]|\w\()\w+(?=\s*([,}]|$))|(?<=\.\.\.)\w+(?![.\w])/g) ?? [];
  const awaited = value.includes("await ") ? tableOf(code, value) : undefined;
  return [...names.map((name) => rows.get(name)), awaited].filter((table) => table !== undefined);
}

function columnsOf(name: string): string[] {
  const table = Object.entries<unknown>(schema).find(([exported]) => exported === name)?.[1];
  return is(table, PgTable) ? Object.keys(getTableColumns(table)) : [];
}

/** Whether the table has a way to reach or trace a person, which `reader` makes no use of. */
export function hasUnusedPersonalColumn(name: string, reader: string): boolean {
  return columnsOf(name).some(
    (key) => /(email|phone|address|useragent)$|^ip$/i.test(key) && !reader.includes(key),
  );
}

export function hasSecretColumn(name: string): boolean {
  return (
    name === "user" ||
    columnsOf(name).some((key) =>
      /(secret|token|hash|password|apikey)$|^(internal|private)/i.test(key),
    )
  );
}
