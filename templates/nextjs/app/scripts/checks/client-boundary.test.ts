import { expect, test } from "vitest";
import { findServerCodeInClient } from "./client-boundary";
import { readSources } from "./sources";

test("NEXT-2: no client file reaches server code or a private variable", () => {
  const sources = readSources();
  expect(sources.size).toBeGreaterThan(0);
  expect(
    findServerCodeInClient(sources),
    "Pass the data as props, or call a server action",
  ).toEqual([]);
});

function check(client: string): string[] {
  return findServerCodeInClient(
    new Map([
      ["src/app/form.tsx", `// A form.\n"use client";\n${client}`],
      ["src/app/actions.ts", '"use server";\nimport { db } from "@/lib/db";'],
      ["src/lib/db/index.ts", 'import "server-only";'],
      ["src/lib/barrel.ts", 'export * from "./db";\nimport "../app/form";'],
    ]),
  );
}

test("names the chain of imports that leads to server code", () => {
  expect(check('import { db } from "@/lib/barrel";')).toEqual([
    "src/app/form.tsx > src/lib/barrel.ts > src/lib/db/index.ts imports server-only",
  ]);
});

test.each([
  'import { cookies } from "next/headers";',
  'import fs from "node:fs";',
  'import {\n  type Row,\n  db,\n} from "../lib/db";',
  'const load = () => import("@/lib/db");',
  "const key = process.env.API_SECRET;",
  'const url = "https://example.com/" + process.env["API_SECRET"];',
  "const { API_SECRET } = process.env;",
])("refuses %s", (code) => {
  expect(check(code)).toHaveLength(1);
});

test.each([
  'import { save } from "./actions";',
  'import type { Row } from "@/lib/db";',
  'import { type Row, type Table } from "@/lib/db";',
  'type Db = typeof import("@/lib/db");',
  "const key = process.env.NEXT_PUBLIC_KEY;",
  '// import "server-only";\n/* process.env.API_SECRET */',
])("accepts %s", (code) => {
  expect(check(code)).toEqual([]);
});
