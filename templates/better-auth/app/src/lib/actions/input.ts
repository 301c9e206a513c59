// Schemas for an action's input. Each takes what a form sends, and lets through only what
// PostgreSQL can store. Any other Zod schema works too, such as z.enum() for a <SelectField>.
import { z } from "zod";
import { isUuid, lineOf } from "@/lib/auth/input";

const gone = "That no longer exists. Reload the page.";

/** The id of a row. Whose row it is, only the query can check. */
export const rowId = z.string(gone).refine((id): boolean => isUuid(id), gone);

/** One trimmed line that is not blank, from a <Field>. */
export function line(max: number, error?: string) {
  const isLine = (value: string) => lineOf(value, max) !== undefined;
  return z
    .string(error)
    .refine(isLine, error ?? `Enter one line of up to ${max} characters.`)
    .trim();
}

/** Trimmed text that is not blank and may have several lines, from a <TextareaField>. */
export function text(max: number, error?: string) {
  const isText = (value: string) => lineOf(value.replace(/[\n\t]/g, " "), max) !== undefined;
  // A browser counts a line break as one character, and sends it as two.
  const asTyped = z.string(error).overwrite((value) => value.replaceAll("\r\n", "\n"));
  return asTyped.refine(isText, error ?? `Enter text of up to ${max} characters.`).trim();
}

/** From a <Field type="number">. An `integer` column holds up to 2,147,483,647. */
export function wholeNumber(min: number, max: number) {
  const error = `Enter a whole number from ${min} to ${max}.`;
  const digits = z
    .string()
    .trim()
    .regex(/^-?\d+$/, error)
    .transform(Number);
  return z.union([z.number(), digits], error).pipe(z.int(error).min(min, error).max(max, error));
}

const notAnAmount = "Enter an amount such as 12.50, of up to 9,999,999.99.";

/** An amount such as "12.50" as 1250, from a <Field inputMode="decimal">, for an `integer` column. */
export const cents = z
  .string(notAnAmount)
  .trim()
  .regex(/^\d{1,7}([.,]\d{1,2})?$/, notAnAmount)
  .transform((amount) => Math.round(Number(amount.replace(",", ".")) * 100));

/** A day such as "2030-01-31", from a <Field type="date">, for a `date` column. */
export const day = z.iso.date("Enter a date.").refine((value) => value >= "0001", "Enter a date.");

const notAnAddress = "Enter an address that starts with https:// or http://.";

/** From a <Field type="url">. It is safe as a link's `href`, but not for the server to fetch. */
export const webAddress = line(2000, notAnAddress).pipe(
  z.url({ protocol: /^https?$/, normalize: true, error: notAnAddress }),
);

/** From a <CheckboxField>, which sends nothing while it is not ticked. */
export const checkbox = z.union([z.boolean(), z.stringbool()]).default(false);

/** A field that may be left blank. It is then null, since an update would skip `undefined`. */
export function optional<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullable().default(null);
}
