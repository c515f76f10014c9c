import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { publishInTransaction, Verifier } from "@ulak-webhooks/client";
import pg from "pg";
import type { Events } from "./events.js";
import { collect, paid, setting, subscribe, ulak } from "./helpers.js";

async function connect(t: TestContext): Promise<pg.PoolClient> {
  const pool = new pg.Pool({ connectionString: setting("DATABASE_URL") });
  const client = await pool.connect();
  t.after(() => {
    client.release();
    return pool.end();
  });
  return client;
}

test("a commit makes one event, and a rollback none", async (t) => {
  const client = await connect(t);
  const { secret, poll } = await subscribe("outbox");
  await client.query("BEGIN");
  await publishInTransaction<Events>(client, "outbox", paid);
  await client.query("ROLLBACK");
  await client.query("BEGIN");
  const data = [9007199254740993n, "it's $1 🎉"];
  const id = await publishInTransaction(client, "outbox", { type: "any.type", data });
  await client.query("COMMIT");

  const [delivery] = await poll();
  assert.ok(delivery);
  const event = new Verifier({ secret }).verify(delivery.headers, delivery.body);
  assert.deepEqual([event.id, event.data], [id, data]);
  assert.equal((await collect(ulak.list("/api/v1/tenants/{tenant}/events", { params: { path: { tenant: "outbox" } } }))).length, 1);
});

test("every field reaches the event", async (t) => {
  const client = await connect(t);
  const tenant = "outbox-fields";
  const { poll } = await subscribe(tenant);
  const times = { occurredAt: new Date("2026-01-02T03:04:05Z"), deliverAt: new Date(Date.now() + 86_400_000) };
  const fields = { id: "own", orderingKey: "order-1", channels: ["eu"], tags: ["order:1"] };
  assert.equal(await publishInTransaction<Events>(client, tenant, { ...paid, ...times, ...fields, retainData: "90m" }), "own");
  await publishInTransaction<Events>(client, tenant, paid);
  await poll(); // a tenant's rows are taken in order, so the first is stored by now

  const event = await ulak.get("/api/v1/tenants/{tenant}/events/{id}", { params: { path: { tenant, id: "own" } } });
  const { id, orderingKey, channels, tags } = event;
  assert.deepEqual({ id, orderingKey, channels, tags }, fields);
  assert.deepEqual({ occurredAt: new Date(event.occurredAt), deliverAt: new Date(event.deliverAt ?? "") }, times);
  assert.equal(event.retainData, "90m");
});

test("a field that the outbox lacks is refused, and the transaction goes on", async (t) => {
  const client = await connect(t);
  await client.query("BEGIN");
  const narrowed = { ...paid, endpointIds: ["only-this"] };
  await assert.rejects(publishInTransaction<Events>(client, "outbox", narrowed), /has no endpointIds/);
  await assert.rejects(publishInTransaction(client, "outbox", { type: "any.type", data: undefined }), /cannot hold undefined/);
  assert.equal((await client.query("COMMIT")).command, "COMMIT");
});

test("a pool is refused, since its event would outlast a rollback", async (t) => {
  const pool = new pg.Pool({ connectionString: setting("DATABASE_URL") });
  t.after(() => pool.end());
  await assert.rejects(publishInTransaction<Events>(pool, "outbox-pool", paid), /outside of your transaction/);
});
