import type { components } from "./generated/schema.js";

/** The API's objects by name, as in `Schemas["Endpoint"]`. */
export type Schemas = components["schemas"];

/** Stands in for the `Events` that `ulak catalog types --lang ts` writes, and allows any type with any data. */
export type AnyEvents = Record<string, unknown>;

/** One of the catalog's types, with its own data. */
export type TypeAndData<Events> = { [Name in keyof Events & string]: { type: Name; data: Events[Name] } }[keyof Events & string];

/** Lets a bigint stand for any number. Lists have a case of their own, since a mapped one could not hold itself. */
type WithBigInts<T> = T extends number
  ? T | (number extends T ? bigint : never)
  : T extends readonly (infer Item)[]
    ? T | (Item[] extends T ? WithBigInts<Item>[] : never)
    : T extends object
      ? { [Name in keyof T]: WithBigInts<T[Name]> }
      : T;

/** One of the catalog's types, with data as a publisher may give it. */
export type Publishable<Events> = TypeAndData<{ [Name in keyof Events]: WithBigInts<Events[Name]> }>;

type Times = { occurredAt?: Date | string; deliverAt?: Date | string };
type WithCatalog<Input, Events> = Publishable<Events> & Times & Omit<Input, "type" | "data" | keyof Times>;

/** An event to publish. */
export type NewEvent<Events extends object = AnyEvents> = WithCatalog<Schemas["EventInput"], Events>;

/** An event of a batch, which names its own tenant. */
export type BatchEvent<Events extends object = AnyEvents> = WithCatalog<Schemas["BatchEventInput"], Events>;
