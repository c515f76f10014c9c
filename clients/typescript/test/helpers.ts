import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { Ulak } from "@ulak-webhooks/client";
import type { Events } from "./events.js";

export function setting(name: string): string {
  const value = process.env[name];
  assert.ok(value, `${name} is not set`);
  return value;
}

export const options = { url: setting("ULAK_URL"), token: setting("ULAK_TOKEN") };
export const ulak = new Ulak<Events>(options);
export const paid = { type: "order.paid", data: { order: 1042 } } as const;

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** Adds a pull endpoint. */
export async function subscribe(tenant: string) {
  const { id, secret } = await ulak.post("/api/v1/tenants/{tenant}/endpoints", { params: { path: { tenant } }, body: { kind: "pull" } });
  const path = { tenant, id };
  const poll = async (limit = 50) => {
    const answer = await ulak.get("/api/v1/tenants/{tenant}/endpoints/{id}/poll", { params: { path, query: { wait: "1m", limit } } });
    return answer.data;
  };
  return { path, secret, poll };
}

export interface Seen {
  request: IncomingMessage;
  body: string;
  at: number;
}

type Answer = (response: ServerResponse, seen: Seen) => unknown;

/** Starts a server that gives the answers in turn, and then repeats the last. */
export async function serve(t: TestContext, ...answers: Answer[]) {
  const seen: Seen[] = [];
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    void text(request).then((body) => {
      const one = { request, body, at: performance.now() };
      seen.push(one);
      return answers[Math.min(seen.length, answers.length) - 1]?.(response, one);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, seen, client: new Ulak({ url, token: options.token }) };
}

export function reply(status: number, body: string, headers: Record<string, string> = {}): Answer {
  return (response) => response.writeHead(status, headers).end(body);
}
