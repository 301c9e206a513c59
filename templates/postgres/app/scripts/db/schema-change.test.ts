import {
  index,
  integer,
  type PgColumnBuilderBase,
  pgEnum,
  pgTable,
  text,
} from "drizzle-orm/pg-core";
import { expect, it } from "vitest";
import { compareSchemas, keepRemoved, snapshotOf } from "./schema-change";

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

it("takes a column that is no longer required for growth, since every row still fits", async () => {
  const required = snapshotOf(note({ body: body().notNull() }));
  const change = await compareSchemas(required, snapshotOf(note({ body: body() })));
  expect(change).toMatchObject({ kind: "growth" });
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

it("keeps what left with a battery, and adds beside it, however alike the two are", async () => {
  const before = snapshotOf(base());
  const next = snapshotOf({ tag: pgTable("tag", { body: body() }) });
  const { snapshot, kept } = keepRemoved(before, next, ["public.note", "public.mood"]);
  expect(kept).toEqual(["public.note", "public.mood"]);
  expect(await compareSchemas(before, snapshot)).toEqual({
    kind: "growth",
    name: "add_tag",
    statements: [expect.stringMatching(/^CREATE TABLE "tag"/)],
  });
});

it.each<[string, Schema]>([
  ["a renamed table", { note: pgTable("memo", { body: body() }) }],
  ["a renamed table whose columns were renamed too", { note: pgTable("memo", { x: text("x") }) }],
  ["a deleted table", { note: undefined }],
  ["a renamed enum", { mood: pgEnum("feeling", ["good", "bad"]) }],
])("leaves %s of the user's to a person", async (_, change) => {
  const before = snapshotOf(base());
  const next = snapshotOf({ ...base(), ...change });
  const { snapshot, kept } = keepRemoved(before, next, ["public.stored_file"]);
  expect(kept).toEqual([]);
  expect(await compareSchemas(before, snapshot)).toMatchObject({ kind: "needs-review" });
});
