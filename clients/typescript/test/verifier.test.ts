import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { stringifyJson, Verifier, type ProfileName } from "@ulak-webhooks/client";
import { paid, reply, serve, setting, ulak } from "./helpers.js";

/** A request that the binary sent. */
interface Captured {
  profile: ProfileName;
  kind: "single" | "rotation" | "batch";
  secrets: string[];
  signsTime: boolean;
  receivedAt: number;
  headers: Record<string, string>;
  body: string;
  events: { id: string; type: string; data: string }[];
}

const captured = JSON.parse(readFileSync(setting("WEBHOOKS_FILE"), "utf8")) as Captured[];
const bareProfiles = ["svix", "svix-ed25519", "stripe", "github"];
const profilesWithoutId = ["stripe", "github"];

function find(profile: ProfileName, kind: Captured["kind"]): Captured {
  const found = captured.find((webhook) => webhook.profile === profile && webhook.kind === kind);
  assert.ok(found);
  return found;
}

for (const { profile, kind, secrets, signsTime, receivedAt, headers, body, events } of captured) {
  test(`${profile}, ${kind}`, (t) => {
    const now = t.mock.method(Date, "now", () => receivedAt * 1000);
    const alone = kind !== "batch";
    const expected = events.map(({ id, type, data }) => ({
      id: alone && profilesWithoutId.includes(profile) ? undefined : id,
      type: alone && bareProfiles.includes(profile) ? undefined : type,
      data: data.replace(", ", ","),
    }));
    const foreign = find(profile, alone ? "batch" : "single").secrets;
    for (const secret of [...secrets, [undefined, "", ...foreign, ...secrets.map((one) => `${one}\r\n`)]]) {
      const verified = new Verifier({ profile, secret }).verifyAll(headers, Buffer.from(body));
      assert.deepEqual(
        verified.map(({ id, type, data }) => ({ id, type, data: stringifyJson(data) })),
        expected,
      );
    }

    const verifier = new Verifier({ profile, secret: secrets });
    assert.throws(() => verifier.verifyAll(headers, body.replace('"z":1042', '"z":1043')), { reason: "mismatch" });
    assert.throws(() => new Verifier({ profile, secret: foreign }).verifyAll(headers, body), { reason: "mismatch" });
    assert.throws(() => verifier.verifyAll({}, body), { name: "VerificationError", reason: "missing_header" });
    const garbled = Object.fromEntries(Object.keys(headers).map((name) => [name, "?"]));
    assert.throws(() => verifier.verifyAll(garbled, body), { reason: "malformed_header" });
    for (const hours of [-1, 1]) {
      now.mock.mockImplementation(() => (receivedAt + hours * 3600) * 1000);
      if (signsTime) assert.throws(() => verifier.verifyAll(headers, body), { reason: "stale_timestamp" });
      else assert.equal(verifier.verifyAll(headers, body).length, events.length);
      assert.equal(new Verifier({ profile, secret: secrets, toleranceMs: 7_200_000 }).verifyAll(headers, body).length, events.length);
    }
  });
}

function standard(kind: Captured["kind"]) {
  const { secrets, headers, body } = find("standard", kind);
  return { verifier: new Verifier({ secret: secrets, toleranceMs: Infinity }), headers, body };
}

test("headers and bodies come in every usual form, but not parsed", async () => {
  const { verifier, headers, body } = standard("single");
  const distinct = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toUpperCase(), [value]]));
  assert.equal(verifier.verify(new Headers(headers), await new Response(body).arrayBuffer()).id, "evt-1");
  assert.equal(verifier.verify(distinct, new TextEncoder().encode(` ${body}`).subarray(1)).id, "evt-1");
  assert.throws(() => verifier.verify(headers, JSON.parse(body) as string), { name: "TypeError", message: /raw bytes.*express\.raw/ });
});

test("verify refuses a batch, and an event cannot pass for one", async (t) => {
  const { verifier, headers, body } = standard("batch");
  assert.throws(() => verifier.verify(headers, body), /call verifyAll/);

  const arrival = new EventTarget();
  const receiver = await serve(t, (response, seen) => {
    reply(200, "")(response, seen);
    arrival.dispatchEvent(new Event("request"));
  });
  const params = { path: { tenant: "lookalike" } };
  const endpoint = await ulak.post("/api/v1/tenants/{tenant}/endpoints", { params, body: { url: receiver.url, profile: "svix-ed25519" } });
  const data = { events: [{ id: "inner", type: paid.type, payload: paid.data }] };
  const arrived = once(arrival, "request");
  const { id } = await ulak.post("/api/v1/tenants/{tenant}/events", { params, body: { type: "any.type", data } });
  await arrived;
  const [seen] = receiver.seen;
  assert.ok(seen);
  const byPrivateKey = new Verifier({ profile: "svix-ed25519", secret: endpoint.secret });
  assert.equal(byPrivateKey.verify(seen.request.headers, seen.body).id, id);
  const event = byPrivateKey.verify({ ...seen.request.headers, "ulak-batch": "1" }, seen.body);
  assert.deepEqual([event.id, event.data], [id, data]);
});

test("an event has what its profile's envelope holds", () => {
  const read = (profile: ProfileName) => {
    const { secrets, headers, body } = find(profile, "single");
    return new Verifier({ profile, secret: secrets, toleranceMs: Infinity }).verify(headers, body);
  };
  assert.equal(read("cloudevents").tenantId, "captured");
  assert.equal(typeof read("simple").sequence, "number");
  assert.match(read("2people").occurredAt ?? "", /^\d{4}-.+Z$/);
});

test("a wrong setting is refused at once, without the secret", () => {
  assert.throws(() => new Verifier({ secret: undefined }), /secret is missing/);
  assert.throws(() => new Verifier({ secret: "whsec_" }), /does not fit profile standard/);
  assert.throws(() => new Verifier({ secret: "not base64!" }), /^TypeError: a secret does not fit profile standard; [a-z' ]+$/);
  assert.throws(() => new Verifier({ secret: "secret", profile: "constructor" as ProfileName }), /use one of .*stripe/);
});
