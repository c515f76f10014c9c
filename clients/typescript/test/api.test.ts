import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, stringifyJson, Ulak, Verifier } from "@ulak-webhooks/client";
import type { Events } from "./events.js";
import { collect, options, paid, subscribe, ulak } from "./helpers.js";

const events = "/api/v1/tenants/{tenant}/events";

test("an event is published, polled, verified and acknowledged", async () => {
  const tenant = "idp|a+b";
  const { path, secret, poll } = await subscribe(tenant);
  const occurredAt = new Date("2026-01-02T03:04:05.678Z");
  const receipt = await ulak.publish(tenant, { type: "orders/refunded", data: { reason: "İade 🎉" }, occurredAt });
  const [delivery] = await poll();
  assert.ok(delivery);
  const event = new Verifier<Events>({ secret }).verify(delivery.headers, delivery.body);
  assert.ok(event.type === "orders/refunded");
  assert.deepEqual([event.id, event.data.reason, event.occurredAt], [receipt.id, "İade 🎉", occurredAt.toISOString()]);
  const body = { deliveryIds: [delivery.deliveryId] };
  assert.deepEqual(await ulak.post("/api/v1/tenants/{tenant}/endpoints/{id}/ack", { params: { path }, body }), { acknowledged: 1 });
});

test("each method reaches its route, and a name may hold a slash", async () => {
  const route = "/api/v1/event-types/{name}";
  const params = { path: { name: "carts/left" } };
  assert.equal((await ulak.put(route, { params, body: { description: "One" } })).name, "carts/left");
  assert.equal((await ulak.patch(route, { params, body: { description: "Two" } })).description, "Two");
  await ulak.delete(route, { params });
  await assert.rejects(ulak.get(route, { params }), { name: "ApiError", status: 404 });
});

test("a caller's key or id makes one event, and another event with that key is refused", async () => {
  const first = await ulak.publish("keys", paid, { idempotencyKey: "k" });
  assert.deepEqual(await ulak.publish("keys", paid, { idempotencyKey: "k" }), first);
  await assert.rejects(ulak.publish("keys", { ...paid, data: { order: 1 } }, { idempotencyKey: "k" }), { status: 409 });
  assert.deepEqual(await ulak.publish("keys", { ...paid, id: "own" }), await ulak.publish("keys", { ...paid, id: "own" }));
  assert.notEqual((await ulak.publish("keys", paid)).id, (await ulak.publish("keys", paid)).id);
  assert.equal((await collect(ulak.list(events, { params: { path: { tenant: "keys" } } }))).length, 4);
});

test("a list yields every page, with its filter", async () => {
  const batch = Array.from({ length: 7 }, (_, i) => ({ ...paid, tenantId: "pages", tags: [i < 5 ? "a+b" : "other"] }));
  const receipts = await ulak.publishBatch(batch);
  const listed = await collect(ulak.list(events, { params: { path: { tenant: "pages" }, query: { limit: 2, tag: "a+b" } } }));
  assert.deepEqual(
    listed.map((event) => event.id).reverse(),
    receipts.slice(0, 5).map((receipt) => receipt.id),
  );
});

test("big integers keep their digits in both directions", async () => {
  const { secret, poll } = await subscribe("digits");
  const data = { big: 9007199254740993n, low: [-12345678901234567890n], safe: 2 ** 53 - 1, text: '"9007199254740993', real: 0.1 + 0.2 };
  const { id } = await new Ulak(options).publish("digits", { type: "any.type", data });
  assert.deepEqual((await ulak.get("/api/v1/tenants/{tenant}/events/{id}", { params: { path: { tenant: "digits", id } } })).data, data);
  const [delivery] = await poll();
  assert.ok(delivery);
  assert.ok(delivery.body.includes('"big":9007199254740993,'));
  assert.deepEqual(new Verifier({ secret }).verify(delivery.headers, delivery.body).data, data);
  assert.throws(() => stringifyJson({ total: NaN }), /cannot hold NaN, the value of "total"/);
});

test("an error has its status, code, field and detail", async () => {
  await assert.rejects(new Ulak(options).publish("errors", { type: "no spaces", data: {} }), (error) => {
    assert.ok(error instanceof ApiError);
    assert.deepEqual([error.status, error.field], [422, "type"]);
    assert.match(error.code ?? "", /^invalid/);
    assert.ok(error.message.startsWith(error.detail));
    return true;
  });
  await assert.rejects(new Ulak({ ...options, token: "wrong" }).get("/api/v1/backlog"), { status: 401 });
});

test("a poll waits longer than the timeout", async () => {
  const { path } = await subscribe("patient");
  const params = { path, query: { wait: "1m" } };
  const polled = ulak.get("/api/v1/tenants/{tenant}/endpoints/{id}/poll", { params, timeoutMs: 1 });
  await sleep(50);
  await ulak.publish("patient", paid);
  assert.equal((await polled).data.length, 1);
});

test("require gives the same package", { skip: parseInt(process.versions.node) < 22 }, () => {
  assert.equal((createRequire(import.meta.url)("@ulak-webhooks/client") as { Ulak: unknown }).Ulak, Ulak);
});
