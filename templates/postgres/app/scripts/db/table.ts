import type { Rows } from "./read-only";

const maxRows = 200;

/** Rows as aligned text. Control characters are escaped: the values may be anybody's input. */
export function formatTable({ columns, rows }: Rows): string {
  const lines = [columns, ...rows.slice(0, maxRows)].map((row) => row.map(formatValue));
  const widths = columns.map((_, i) => Math.max(...lines.map((line) => line[i]?.length ?? 0)));
  lines.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  const table = lines.map((line) =>
    line
      .map((cell, i) => cell.padEnd(widths[i] ?? 0))
      .join(" | ")
      .trimEnd(),
  );
  const shown = rows.length > maxRows ? `first ${maxRows} of ` : "";
  return [...table, `(${shown}${rows.length} ${rows.length === 1 ? "row" : "rows"})`].join("\n");
}

function formatValue(value: string | null): string {
  if (value === null) return "NULL";
  return value.replace(/\p{Cc}/gu, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
