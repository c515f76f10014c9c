import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { inspect } from "node:util";
import { ConnectionError, Ulak } from "@ulak-webhooks/client";
import { collect, options, paid, reply, serve, ulak } from "./helpers.js";

const receipt = '{"id":"evt_1","deliveryCount":1,"blocked":false}';
const endpoint = { params: { path: { tenant: "acme", id: "e" } } };

test("a publish whose answer is lost is stored once", async (t) => {
  const proxy = await serve(t, async (response, { request, body }) => {
    const headers = { Authorization: request.headers.authorization ?? "", "Idempotency-Key": String(request.headers["idempotency-key"]) };
    const answer = await fetch(options.url + (request.url ?? ""), { method: "POST", headers, body });
    const text = await answer.text();
    if (proxy.seen.length % 2 === 1) response.destroy();
    else response.writeHead(answer.status).end(text);
  });
  const single = await proxy.client.publish("lost", paid);
  const [batched] = await proxy.client.publishBatch([{ ...paid, tenantId: "lost" }]);
  const stored = await collect(ulak.list("/api/v1/tenants/{tenant}/events", { params: { path: { tenant: "lost" } } }));
  assert.deepEqual(
    stored.map((event) => event.id),
    [batched?.id, single.id],
  );
  assert.equal(proxy.seen.length, 4);
});

test("a passing failure is tried again with the same key and body", async (t) => {
  const retried = [429, 502, 503, 504].map(async (status) => {
    const { client, seen } = await serve(t, reply(status, "x".repeat(1 << 20)), reply(202, receipt));
    const { signal } = new AbortController();
    assert.equal((await client.publish("acme", paid, { signal })).id, "evt_1");
    const [first, second] = seen.map(({ request, body }) => [request.headers["idempotency-key"], body]);
    assert.deepEqual(first, second);
    assert.equal(getEventListeners(signal, "abort").length, 0);
  });
  await Promise.all(retried);
});

test("retries end, and the error has the key for a later one", async (t) => {
  const { client, seen } = await serve(t, reply(503, '{"code":"from_the_future","detail":"away"}'));
  const published = client.publish("acme", paid, { retries: 1 });
  await assert.rejects(published, { status: 503, code: "from_the_future" });
  await assert.rejects(published, { idempotencyKey: String(seen[0]?.request.headers["idempotency-key"]) });
  const [first, second, third] = seen;
  assert.ok(first && second && !third && second.at - first.at >= 249);
});

test("another service's success is no receipt", async (t) => {
  for (const answer of [reply(200, '{"status":"ok"}'), reply(200, '{"data":[]}'), reply(200, '{"data":[{}]}'), reply(204, "")]) {
    const { client } = await serve(t, answer);
    const failure = { name: "ApiError", code: undefined, idempotencyKey: "k" };
    await assert.rejects(client.publish("acme", paid, { idempotencyKey: "k" }), failure);
    await assert.rejects(client.publishBatch([{ ...paid, tenantId: "acme" }], { idempotencyKey: "k" }), failure);
  }
});

test("a key that is not ASCII is the same in a header as in a batch", async () => {
  for (const idempotencyKey of ["café-1", "sipariş-1"]) {
    const single = await ulak.publish("keys", paid, { idempotencyKey });
    const [repeated] = await ulak.publishBatch([{ ...paid, tenantId: "keys", idempotencyKey }]);
    assert.equal(repeated?.id, single.id);
  }
});

test("what would be lost on the way is refused", async (t) => {
  const { client, seen } = await serve(t, reply(202, receipt));
  await assert.rejects(client.publish("acme", { ...paid, deliverAt: new Date("soon") }), /an invalid Date, the value of "deliverAt"/);
  for (const ids of [new Set([1]), new Map([[1, 2]]), Promise.resolve([1])]) {
    await assert.rejects(client.publish("acme", { type: "a", data: { ids } }), /cannot hold a \w+, the value of "ids"/);
  }
  const misplaced = { retries: 0, id: "order-1" };
  await assert.rejects(client.publish("acme", paid, misplaced), /id is not one of the options/);
  assert.equal(seen.length, 0);
});

test("long work gets five minutes", async (t) => {
  const client = new Ulak({ ...options, fetch: () => Promise.resolve(new Response("{}")) });
  const timers = t.mock.method(globalThis, "setTimeout");
  await client.delete("/api/v1/tenants/{tenant}", { params: { path: { tenant: "acme" } } });
  await client.get("/api/v1/backlog");
  const limits = timers.mock.calls.map((call) => call.arguments[1] ?? 0).filter((ms) => ms >= 30_000);
  assert.deepEqual(limits, [300_000, 30_000]);
});

test("Retry-After is waited for, unless it is far off", async (t) => {
  const soon = await serve(t, reply(429, "", { "Retry-After": "1" }), reply(202, receipt));
  await soon.client.publish("acme", paid);
  const [first, second] = soon.seen;
  assert.ok(first && second && second.at - first.at >= 1000);

  for (const value of ["3600", new Date(Date.now() + 3_600_000).toUTCString()]) {
    const late = await serve(t, reply(429, "", { "Retry-After": value }));
    await assert.rejects(late.client.publish("acme", paid), { status: 429 });
    assert.equal(late.seen.length, 1);
  }
});

test("only what is safe and of use is tried again", async (t) => {
  const { client, seen } = await serve(t, reply(503, ""));
  await assert.rejects(client.post("/api/v1/tenants/{tenant}/endpoints/{id}/pause", endpoint), { status: 503 });
  await assert.rejects(client.get("/api/v1/tenants/{tenant}/endpoints/{id}/poll", endpoint), { status: 503 });
  await assert.rejects(client.delete("/api/v1/tenants/{tenant}/endpoints/{id}", endpoint), { status: 503 });
  assert.equal(seen.length, 3);
  const broken = await serve(t, reply(500, ""));
  await assert.rejects(broken.client.publish("acme", paid), { status: 500 });
  assert.equal(broken.seen.length, 1);
});

test("the timeout covers a body that never ends", async (t) => {
  const { client } = await serve(t, (response) => response.writeHead(200).write("{"));
  await assert.rejects(client.get("/api/v1/backlog", { timeoutMs: 100, retries: 0 }), { name: "ConnectionError", message: /timed out/ });
});

test("an abort ends a call before it starts, while it is under way and between tries", async (t) => {
  const reason = new Error("enough");
  const underWay = new AbortController();
  const { client, seen } = await serve(t, () => underWay.abort(reason));
  await assert.rejects(client.publish("acme", paid, { signal: AbortSignal.abort(reason) }), reason);
  await assert.rejects(client.publish("acme", paid, { signal: underWay.signal }), reason);
  assert.equal(seen.length, 1);

  const between = new AbortController();
  let tries = 0;
  const busy = () => {
    tries++;
    setTimeout(() => between.abort(reason), 20);
    return Promise.resolve(new Response("", { status: 503, headers: { "Retry-After": "30" } }));
  };
  await assert.rejects(new Ulak({ ...options, fetch: busy }).publish("acme", paid, { signal: between.signal }), reason);
  assert.equal(tries, 1);
});

test("a redirect is not followed, and a proxy's page is a typed error", async (t) => {
  const elsewhere = await serve(t, reply(202, receipt));
  for (const status of [200, 307, 403]) {
    const { client } = await serve(t, reply(status, "<html>Sign in</html>", { Location: elsewhere.url }));
    await assert.rejects(client.publish("acme", paid), { name: "ApiError", status, code: undefined });
  }
  assert.equal(elsewhere.seen.length, 0);
});

test("a list goes on past an empty page, and keeps unknown fields", async (t) => {
  const pages = [reply(200, '{"data":[],"nextCursor":"c"}'), reply(200, '{"data":[{"id":"a","novel":1}],"nextCursor":null}')];
  const { client, seen } = await serve(t, ...pages);
  assert.deepEqual(await collect(client.list("/api/v1/events", { params: { query: { q: "x" } } })), [{ id: "a", novel: 1 }]);
  assert.equal(seen[1]?.request.url, "/api/v1/events?q=x&cursor=c");
});

test("a base URL may have a path, and no parameter leads to another route", async (t) => {
  const { url, seen } = await serve(t, reply(202, receipt));
  for (const path of ["/hooks", "/hooks/", "/hooks/api/v1/"]) {
    await new Ulak({ url: url + path, token: "token\n" }).publish("a/b?c", paid);
    assert.equal(seen.pop()?.request.url, "/hooks/api/v1/tenants/a%2Fb%3Fc/events");
  }
  for (const id of ["", ".", ".."]) {
    const params = { path: { tenant: "acme", id } };
    await assert.rejects(new Ulak({ url, token: "token" }).delete("/api/v1/tenants/{tenant}/events/{id}", { params }), /id must be given/);
  }
  assert.equal(seen.length, 0);
});

test("the token shows in no client and no error", async (t) => {
  const hidden = (value: unknown) => !inspect(value, { depth: null, showHidden: true }).includes(options.token);
  const echo = await serve(t, (response, { request }) => response.writeHead(400).end(request.headers.authorization));
  const rude = await serve(t, (response) => response.destroy());
  assert.ok(hidden(echo.client));
  await assert.rejects(echo.client.publish("acme", paid), hidden);
  await assert.rejects(rude.client.publish("acme", paid, { retries: 0 }), (error) => error instanceof ConnectionError && hidden(error));
  assert.throws(() => new Ulak({ ...options, token: `${options.token}\nmore` }), hidden);
  assert.throws(() => new Ulak({ ...options, url: `http://user:${options.token}@127.0.0.1` }), hidden);
  assert.throws(() => new Ulak({ ...options, token: undefined }), /token is missing/);
  assert.throws(() => new Ulak({ ...options, url: "localhost:8470" }), /url must be like/);
});
