import { isScalar, parseDocument } from "yaml";
import { z } from "zod";

const text = (most: number) =>
  z
    .string({ error: ({ input }) => (input === undefined ? "is missing" : "must be text") })
    .overwrite((value) => value.replace(/\s+/g, " ").trim())
    .min(1, "is empty")
    .max(most, `is longer than ${most} characters`);

const day = z.iso.date("must be a real day, written as YYYY-MM-DD");

const common = {
  title: text(120),
  description: text(300),
  draft: z
    .stringbool({ truthy: ["true"], falsy: ["false"], error: "must be true or false" })
    .default(false),
  updated: day.optional(),
};

// Strict, because a misspelt `draft` that was passed over would publish the page.
export const docFields = z.strictObject({
  ...common,
  section: text(60).optional(),
  order: z
    .string("must be a number")
    .regex(/^-?\d+(\.\d+)?$/, "must be a number")
    .transform(Number)
    .optional(),
});

export const postFields = z
  .strictObject({ ...common, date: day, author: text(120).optional() })
  .refine(({ date, updated }) => !updated || updated >= date, {
    path: ["updated"],
    error: "is before date",
  });

const BLOCK = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)---[ \t]*(?=\n|$)/;

/** Splits a file into its checked fields and its body, whose lines keep their numbers. */
export function readFrontmatter<Fields>(bytes: Uint8Array, schema: z.ZodType<Fields>) {
  const source = decode(bytes);
  const [block, yaml] = BLOCK.exec(source) ?? [];
  if (block === undefined) {
    throw new Error("it must start with its title and description, between two lines of ---");
  }

  // In the failsafe schema every value is text, so that `title: 1.10` is not the number 1.1.
  const document = parseDocument(`\n${yaml}`, { schema: "failsafe" });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const reason = fault.message.replace(/:?\n[\s\S]*/, "");
    throw new Error(`${reason}. A value with a colon or a leading symbol needs quotes.`);
  }
  for (const name of ["title", "description"]) {
    const node = document.get(name, true);
    if (isScalar(node) && node.type === "PLAIN" && (node.comment || node.anchor)) {
      throw new Error(`${name} needs quotes, or YAML drops the part with the # or &`);
    }
  }

  const result = schema.safeParse(document.toJS() ?? {});
  if (!result.success) {
    const problems = result.error.issues.map((issue) =>
      issue.code === "unrecognized_keys"
        ? `there is no field named ${issue.keys.join(" or ")}`
        : `${issue.path.join(".")} ${issue.message}`.trim(),
    );
    throw new Error(problems.join("; "));
  }
  return { fields: result.data, body: block.replace(/[^\n]/g, "") + source.slice(block.length) };
}

/** The same text, whatever byte order mark and line endings an editor saved it with. */
function decode(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error("save it as UTF-8");
  }
}
