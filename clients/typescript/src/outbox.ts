import type { AnyEvents, Publishable } from "./events.js";
import { stringifyJson, textOf } from "./json.js";

/** The connection that holds your transaction, such as pg's `Client`. A `Pool` is refused: it would publish outside of it. */
export interface Transaction {
  query(text: string, values: unknown[]): PromiseLike<{ rows: unknown[] }>;
}

interface OutboxOptions {
  /** Your own id. Publishing it again makes no second event. */
  id?: string;
  occurredAt?: Date;
  /** Hold the event until then. */
  deliverAt?: Date;
  orderingKey?: string;
  channels?: readonly string[];
  tags?: readonly string[];
  /** An interval, such as "30d": the data is erased that long after the last delivery ends. */
  retainData?: string;
}

/** An event to publish in a transaction. */
export type OutboxEvent<Events extends object = AnyEvents> = Publishable<Events> & OutboxOptions;

const sqlArguments: Record<keyof OutboxEvent, { name: string; type: string }> = {
  type: { name: "type", type: "text" },
  data: { name: "data", type: "text::json" }, // as text, since some drivers encode a json parameter again
  id: { name: "id", type: "text" },
  occurredAt: { name: "occurred_at", type: "timestamptz" },
  deliverAt: { name: "deliver_at", type: "timestamptz" },
  orderingKey: { name: "ordering_key", type: "text" },
  channels: { name: "channels", type: "text[]" },
  tags: { name: "tags", type: "text[]" },
  retainData: { name: "retain_data", type: "interval" },
};

/**
 * Publishes with `ulak.publish` in your own PostgreSQL transaction, and returns the event's id. A commit makes one event,
 * and a rollback none.
 *
 * @typeParam Events - What `ulak catalog types --lang ts` writes.
 */
export async function publishInTransaction<Events extends object = AnyEvents>(
  transaction: Transaction,
  tenant: string,
  event: OutboxEvent<Events>,
): Promise<string> {
  if ("idleCount" in transaction) throw new TypeError("a pool would publish outside of your transaction; give the client that ran BEGIN");
  const values: unknown[] = [tenant];
  const named = ["tenant => $1::text"];
  for (const [field, value] of Object.entries<unknown>({ ...event, data: stringifyJson(event.data) })) {
    if (value === undefined) continue;
    if (!Object.hasOwn(sqlArguments, field)) {
      throw new TypeError(`an event in a transaction has no ${field}; its fields are ${Object.keys(sqlArguments).join(", ")}`);
    }
    const { name, type } = sqlArguments[field as keyof OutboxEvent];
    values.push(value instanceof Date ? value.toISOString() : value);
    named.push(`${name} => $${values.length}::${type}`);
  }
  const { rows } = await transaction.query(`SELECT ulak.publish(${named.join(", ")}) AS id`, values);
  const id = textOf(rows[0], "id");
  if (id === undefined) throw new TypeError("query must give rows as objects, as pg does");
  return id;
}
