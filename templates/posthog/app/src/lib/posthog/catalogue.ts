import type { events } from "./events";

type Kinds = { string: string; number: number; boolean: boolean };
type Declared = Readonly<Record<string, keyof Kinds>>;

/** The shape of events.ts. Properties are flat, so a whole record cannot be sent by accident. */
export type Catalogue = Readonly<
  Record<string, { readonly description: string; readonly properties: Declared }>
>;

// `{}` would accept any object, so an event without properties needs a type of its own.
type Values<D extends Declared> = keyof D extends never
  ? Record<string, never>
  : { [Key in keyof D]: Kinds[D[Key]] };

export type EventName = keyof typeof events;
export type EventProperties<Name extends EventName> = Values<(typeof events)[Name]["properties"]>;
