import "server-only";
import { z } from "zod";
import type { Outcome } from "@/lib/auth/input";
import { getUser } from "@/lib/auth/session";

export type Schemas = readonly z.ZodType[];

/** What the action is called with. A form's data can stand for an object. */
export type Arguments<Input extends Schemas> = {
  -readonly [I in keyof Input]:
    | z.input<Input[I]>
    | (Input[I] extends z.ZodObject ? FormData : never);
};

type Parsed<Input extends Schemas> = { -readonly [I in keyof Input]: z.output<Input[I]> };
type Invalid = { error: string; fieldErrors?: Record<string, string> };
type Answer<Result> = Invalid extends Result ? Outcome & Result : Result | Invalid;

export type Definition<Caller, Input extends Schemas, Result> = {
  /** One schema for each argument: first the ids that a page binds, then the form's fields. */
  input: Input;
  /** Returns `{}` for a success, or `{ error }` with a sentence for the user. */
  run(caller: Caller, ...input: Parsed<Input>): Promise<Result>;
};

/**
 * Makes a server action, to export from a "use server" file. Anybody can post anything to one, so
 * `run` is reached only after `caller` has passed and every argument has been parsed.
 *
 *     export const renameNote = defineAction({
 *       caller: () => requireUser("/notes"),
 *       input: [rowId, z.object({ title: line(80) })],
 *       async run(user, id, { title }) { ... },
 *     });
 *
 *     <ActionForm action={renameNote.bind(null, note.id)} label="Save">
 */
export function defineAction<
  Caller extends object,
  const Input extends Schemas,
  Result extends object,
>(
  action: Definition<Caller, Input, Result> & {
    /** Finds who is calling or refuses, as `requireUser` does. That also refuses a stale tab. */
    caller(): Promise<Caller>;
  },
) {
  return async (...sent: Arguments<Input>): Promise<Answer<Result>> => {
    const caller = await action.caller();
    const input: unknown[] = [];
    for (const [index, schema] of action.input.entries()) {
      const parsed = await schema.safeParseAsync(fromForm(sent[index], schema), { error: wording });
      if (!parsed.success) return explain(parsed.error) as Answer<Result>;
      input.push(parsed.data);
    }
    return (await action.run(caller, ...(input as Parsed<Input>))) as Answer<Result>;
  };
}

/** The `caller` of an action that a visitor may use too. Say why that is safe. */
export function anyone(_reason: string) {
  return async () => ({ user: await getUser() });
}

/** A field that was left blank counts as missing, and one whose schema is an array may repeat. */
function fromForm(value: unknown, schema: z.ZodType): unknown {
  if (!(value instanceof FormData && schema instanceof z.ZodObject)) return value;
  return Object.fromEntries(
    Object.entries<z.ZodType>(schema.shape).map(([name, field]) => {
      const filled = value
        .getAll(name)
        .filter((one) => (typeof one === "string" ? one.trim() : one.name));
      return [name, isList(field) ? filled : filled[0]];
    }),
  );
}

function isList(field: unknown): boolean {
  if (field instanceof z.ZodPipe) return isList(field.in);
  if (
    field instanceof z.ZodOptional ||
    field instanceof z.ZodNullable ||
    field instanceof z.ZodDefault
  ) {
    return isList(field.unwrap());
  }
  return field instanceof z.ZodArray;
}

/** For a schema with no message of its own, where Zod's is written for a programmer. */
function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_value") return "Choose one of the options.";
  if (issue.input === undefined) return "Fill this in.";
  return issue.code === "invalid_type" ? "That is not a valid value." : undefined;
}

function explain({ issues }: z.ZodError): Invalid {
  const error = issues[0]?.message ?? "That is not a valid value.";
  // Reversed, so that a field keeps the first of its messages.
  const fields = issues.filter(({ path }) => path.length > 0).reverse();
  if (fields.length === 0) return { error };
  const fieldErrors = Object.fromEntries(fields.map(({ path, message }) => [path[0], message]));
  return { error, fieldErrors };
}
