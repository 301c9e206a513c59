import {
  index,
  integer,
  type PgColumnBuilderBase,
  pgEnum,
  pgTable,
  text,
} from "drizzle-orm/pg-core";
import { expect, it } from "vitest";
import { compareSchemas, keepRetired, snapshotOf } from "./schema-change";

type Schema = Record<string, unknown>;
const note = (columns: Record<string, PgColumnBuilderBase>) => ({ note: pgTable("note", columns) });
const body = () => text("body");
const base = () => ({ ...note({ body: body() }), mood: pgEnum("mood", ["good", "bad"]) });
const compare = (after: Schema) => compareSchemas(snapshotOf(base()), snapshotOf(after));

it("sees no change in an equal schema, or an empty one", async () => {
  expect(await compare(base())).toEqual({ kind: "none" });
  expect(await compareSchemas(snapshotOf({}), snapshotOf({}))).toEqual({ kind: "none" });
});

it.each<[string, Schema]>([
  ["add_tag", { tag: pgTable("tag", { name: text("name").notNull() }) }],
  ["add_note_title", note({ body: body(), title: text("title") })],
  ["add_note_rank", note({ body: body(), rank: integer("rank").notNull().default(0) })],
  ["extend_schema", { note: pgTable("note", { body: body() }, (t) => [index("i").on(t.body)]) }],
  ["extend_schema", { mood: pgEnum("mood", ["good", "bad", "fine"]) }],
])("takes an addition for growth: %s", async (name, change) => {
  expect(await compare({ ...base(), ...change })).toMatchObject({ kind: "growth", name });
});

it.each<[string, Schema]>([
  ["table public.note is gone", { note: undefined }],
  ["table public.note is gone", { note: pgTable("memo", { body: body() }) }],
  ["column body is gone", note({ text: text("text") })],
  ["public.mood (enums) is gone", { mood: pgEnum("feeling", ["good", "bad"]) }],
  ["DROP TYPE", { mood: pgEnum("mood", ["good"]) }],
  ["SET DATA TYPE", note({ body: integer("body") })],
  ["SET NOT NULL", note({ body: body().notNull() })],
  ["existing rows have no value", note({ body: body(), title: text("title").notNull() })],
])("leaves a risky change to a person: %s", async (reason, change) => {
  expect(await compare({ ...base(), ...change })).toEqual({
    kind: "needs-review",
    reasons: expect.arrayContaining([expect.stringContaining(reason)]),
  });
});

it("keeps what has left the schema, and adds beside it", async () => {
  const before = snapshotOf(base());
  const next = snapshotOf({ tag: pgTable("tag", { name: text("name"), body: body() }) });
  const { snapshot, retired } = keepRetired(before, next);
  expect(retired).toEqual(["public.note", "public.mood"]);
  expect(await compareSchemas(before, snapshot)).toEqual({
    kind: "growth",
    name: "add_tag",
    statements: [expect.stringMatching(/^CREATE TABLE "tag"/)],
  });
});

it.each<[string, Schema]>([
  ["table", { note: pgTable("memo", { body: body() }) }],
  ["enum", { mood: pgEnum("feeling", ["good", "bad"]) }],
])("leaves a %s that may have been renamed to a person", async (_, change) => {
  const before = snapshotOf(base());
  const { snapshot, retired } = keepRetired(before, snapshotOf({ ...base(), ...change }));
  expect(retired).toEqual([]);
  expect(await compareSchemas(before, snapshot)).toMatchObject({ kind: "needs-review" });
});
