// Compiled and never run. tsc fails if a line after @ts-expect-error compiles.
import { publishInTransaction, Ulak, Verifier, type Schemas } from "@ulak-webhooks/client";
import type pg from "pg";
import type { Events } from "./events.js";

export async function publishers(ulak: Ulak<Events>, untyped: Ulak, client: pg.Client): Promise<void> {
  await ulak.publish("acme", { type: "order.paid", data: { order: 1, note: "gift" } });
  // @ts-expect-error -- a wrong type
  await ulak.publish("acme", { type: "order.piad", data: { order: 1 } });
  // @ts-expect-error -- a wrong field
  await ulak.publish("acme", { type: "order.paid", data: { order: 1, ntoe: "gift" } });
  // @ts-expect-error -- another type's data
  await ulak.publish("acme", { type: "order.paid", data: { reason: "late" } });
  // @ts-expect-error -- a wrong option
  await ulak.publish("acme", { type: "order.paid", data: { order: 1 }, tag: "a" });

  await ulak.publishBatch([{ tenantId: "acme", type: "orders/refunded", data: { reason: "late" } }]);
  // @ts-expect-error -- a wrong type
  await ulak.publishBatch([{ tenantId: "acme", type: "order.piad", data: { order: 1 } }]);
  // @ts-expect-error -- a wrong value
  await ulak.publishBatch([{ tenantId: "acme", type: "order.paid", data: { order: "1" } }]);
  // @ts-expect-error -- no tenant
  await ulak.publishBatch([{ type: "order.paid", data: { order: 1 } }]);

  await publishInTransaction<Events>(client, "acme", { type: "order.paid", data: { order: 1 } });
  // @ts-expect-error -- a wrong type
  await publishInTransaction<Events>(client, "acme", { type: "order.piad", data: { order: 1 } });
  // @ts-expect-error -- a wrong field
  await publishInTransaction<Events>(client, "acme", { type: "order.paid", data: { oder: 1 } });

  await untyped.publish("acme", { type: "anything", data: [1] });
  await publishInTransaction(client, "acme", { type: "anything", data: null });
}

export function receiver(verifier: Verifier<Events>, headers: Headers, body: string): unknown[] {
  const event = verifier.verify(headers, body);
  // @ts-expect-error -- the type is not known yet
  const read: unknown[] = [event.data.order];
  // @ts-expect-error -- a wrong type
  read.push(event.type === "order.piad");
  for (const member of verifier.verifyAll(headers, body)) {
    if (member.type !== "order.paid") continue;
    read.push(member.data.order satisfies number);
    // @ts-expect-error -- another type's field
    read.push(member.data.reason);
  }
  return read;
}

export async function routes(ulak: Ulak): Promise<unknown[]> {
  const params = { path: { tenant: "acme" } };
  // @ts-expect-error -- a wrong path
  await ulak.get("/api/v1/backlgo");
  // @ts-expect-error -- no path parameter
  await ulak.get("/api/v1/tenants/{tenant}");
  // @ts-expect-error -- no body
  await ulak.post("/api/v1/event-types");
  // @ts-expect-error -- a wrong field
  await ulak.post("/api/v1/tenants/{tenant}/endpoints", { params, body: { kind: "pull", event: ["a"] } });
  // @ts-expect-error -- a wrong filter
  ulak.list("/api/v1/events", { params: { query: { tga: "a" } } });
  // @ts-expect-error -- not a list
  ulak.list("/api/v1/backlog");
  const created = await ulak.post("/api/v1/tenants/{tenant}/endpoints", { params, body: { kind: "pull" } });
  return [created.secret satisfies string, ulak.list("/api/v1/tenants") satisfies AsyncIterable<Schemas["Tenant"]>];
}

type Tree = number | string | Tree[] | { [key: string]: Tree };

export async function bigIntegers(ulak: Ulak<Events>, nested: Ulak<{ tree: Tree; level: 1 | 2 }>, client: pg.Client): Promise<void> {
  await ulak.publish("acme", { type: "order.paid", data: { order: 2n ** 60n } });
  await publishInTransaction<Events>(client, "acme", { type: "order.paid", data: { order: 2n ** 60n } });
  await nested.publish("acme", { type: "tree", data: [1, { ids: [2n ** 60n] }] });
  // @ts-expect-error -- not one of the values
  await nested.publish("acme", { type: "level", data: 3n });
}
