import type { KeyObject } from "node:crypto";
import { isArrayBuffer, isUint8Array } from "node:util/types";
import { VerificationError } from "./errors.js";
import type { AnyEvents, TypeAndData } from "./events.js";
import { batchHeader, batchIdPrefix, profiles } from "./generated/profiles.js";
import { memberOf, parseJson, textOf } from "./json.js";
import { keyOf, signaturesIn, signedAny, type Profile } from "./signature.js";

// This bounds the work that one request can cause: ed25519 reads the whole body for each.
const mostSignatures = 32;
const millisecondsPerUnit = { "sent-at.unix": 1000, "sent-at.unix-ms": 1 };

export type ProfileName = keyof typeof profiles;

/** Fetch's `Headers`, or an object such as Node's `request.headers`, with names in any letter case. */
export type RequestHeaders = { get(name: string): string | null } | Record<string, string | string[] | undefined>;

/** The body as it arrived. Text is taken as UTF-8. */
export type RawBody = Uint8Array | ArrayBuffer | string;

export interface VerifierOptions {
  /** The endpoint's secret, or both during a rotation; for ed25519, its public key. Empty ones are skipped. */
  secret: string | undefined | readonly (string | undefined)[];
  /** The endpoint's profile; "standard" by default. */
  profile?: ProfileName;
  /** How far a signed send time may be from now, either way; 5 minutes by default. */
  toleranceMs?: number;
}

/**
 * An event, read from signed bytes alone. What the profile does not sign is undefined: so is `type` where the body is the
 * bare data. An integer past 2^53 is a bigint. Types outside your catalog can come too, such as `webhook.test`.
 */
export type VerifiedEvent<Events extends object = AnyEvents> = (TypeAndData<Events> | { type: undefined; data: unknown }) & {
  /** De-duplicate on it. */
  id: string | undefined;
  tenantId: string | undefined;
  /** In RFC 3339. */
  occurredAt: string | undefined;
  sequence: number | undefined;
  /** The data in the profile's envelope, or what a transformation made of it. Text, if it is not JSON. */
  payload: unknown;
};

/**
 * Verifies the webhooks of one endpoint, pushed or polled.
 *
 * @typeParam Events - What `ulak catalog types --lang ts` writes. With it, an event's `data` follows from its `type`.
 */
export class Verifier<Events extends object = AnyEvents> {
  readonly #profile: Profile;
  readonly #keys: KeyObject[];
  readonly #toleranceMs: number;

  constructor({ secret, profile = "standard", toleranceMs = 300_000 }: VerifierOptions) {
    const name = profile.trim().toLowerCase();
    if (!Object.hasOwn(profiles, name)) {
      throw new TypeError(`there is no built-in profile ${JSON.stringify(profile)}; use one of ${Object.keys(profiles).join(", ")}`);
    }
    if (!(toleranceMs > 0)) throw new RangeError("toleranceMs must be above 0");
    this.#profile = profiles[name as ProfileName];
    this.#toleranceMs = toleranceMs;
    this.#keys = [secret].flat().flatMap((given) => {
      if (!given?.trim()) return [];
      // Space around a secret is mostly a file's line end, but a secret that was brought along may have its own.
      const keys = [...new Set([given.trim(), given])].flatMap((spelling) => keyOf(this.#profile, spelling) ?? []);
      if (keys.length === 0) throw new TypeError(`a secret does not fit profile ${name}; check the endpoint's profile`);
      return keys;
    });
    if (this.#keys.length === 0) throw new TypeError("secret is missing; give the endpoint's secret");
  }

  /** Returns a request's event, or throws a `VerificationError`. For an endpoint with `batch`, call `verifyAll`. */
  verify(headers: RequestHeaders, body: RawBody): VerifiedEvent<Events> {
    const { id, payload, members } = this.#open(headers, body);
    if (members) throw new TypeError("the request is a batch; call verifyAll, which returns its events");
    return this.#eventOf(payload, id);
  }

  /** Returns a batch's events in their order, or else the request's one event. It throws as `verify` does. */
  verifyAll(headers: RequestHeaders, body: RawBody): VerifiedEvent<Events>[] {
    const { id, payload, members } = this.#open(headers, body);
    if (!members) return [this.#eventOf(payload, id)];
    return members.map((member) => this.#eventOf(memberOf(member, "payload"), textOf(member, "id"), textOf(member, "type")));
  }

  #open(headers: RequestHeaders, body: RawBody) {
    const bytes = bytesOf(body);
    const values = signedValues(this.#profile, headers);
    this.#checkSignature(values, bytes);
    this.#checkSendTime(values);
    const id = values.get("id");
    const text = bytes.toString();
    const parsed = parseJson(text);
    // An event's data can look like a batch, and the header is not signed; so a signed id must agree.
    const isBatch = headerOf(headers, batchHeader) !== "" && (id?.startsWith(batchIdPrefix) ?? true);
    return { id, payload: parsed === undefined ? text : parsed, members: isBatch ? membersOf(parsed) : undefined };
  }

  #checkSignature(values: Map<string, string>, body: Buffer): void {
    const profile = this.#profile;
    const signatures = signaturesIn(profile, values.get("signature") ?? "");
    if (signatures.length === 0 || signatures.length > mostSignatures) {
      const form = `${profile.prefix}<${profile.encoding}>`;
      throw new VerificationError("malformed_header", `the request must have 1 to ${mostSignatures} signatures of the form ${form}`);
    }
    const parts = profile.content.map((part) => {
      if ("literal" in part) return Buffer.from(part.literal);
      return part.value === "body" ? body : Buffer.from(values.get(part.value) ?? "");
    });
    const content = Buffer.concat(parts);
    if (!this.#keys.some((key) => signedAny(profile, key, content, signatures))) {
      throw new VerificationError("mismatch", "no signature matches; check the secret, and that the body is the raw bytes as received");
    }
  }

  #checkSendTime(values: Map<string, string>): void {
    for (const [name, unit] of Object.entries(millisecondsPerUnit)) {
      if (!values.has(name)) continue;
      const skewMs = Math.abs(Date.now() - Number(values.get(name)) * unit);
      if (!(skewMs <= this.#toleranceMs)) {
        const message = `the send time is ${Math.round(skewMs / 1000)} s from now; the request is a replay, or a clock is wrong`;
        throw new VerificationError("stale_timestamp", message);
      }
    }
  }

  #eventOf(payload: unknown, id: string | undefined, type?: string): VerifiedEvent<Events> {
    const { envelope } = this.#profile;
    const sequence = memberOf(payload, envelope?.sequence);
    return {
      id: id ?? textOf(payload, envelope?.id),
      type: type ?? textOf(payload, envelope?.type),
      tenantId: textOf(payload, envelope?.tenantId),
      occurredAt: textOf(payload, envelope?.occurredAt),
      sequence: typeof sequence === "number" ? sequence : undefined,
      data: envelope ? memberOf(payload, envelope.data) : payload,
      payload,
    } as VerifiedEvent<Events>;
  }
}

function bytesOf(body: unknown): Buffer {
  if (typeof body === "string") return Buffer.from(body);
  if (isArrayBuffer(body)) return Buffer.from(body);
  if (isUint8Array(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  throw new TypeError(
    "the body must be the raw bytes as received, since JSON that was parsed cannot be verified; " +
      'use express.raw({ type: "*/*" }) before any express.json(), or await request.arrayBuffer()',
  );
}

function headerOf(headers: RequestHeaders, name: string): string {
  if (typeof headers.get === "function") return headers.get(name)?.trim() ?? "";
  const entries = Object.entries(headers as Record<string, string | string[] | undefined>);
  const value = entries.find(([given]) => given.toLowerCase() === name.toLowerCase())?.[1];
  return [value].flat()[0]?.trim() ?? "";
}

function signedValues(profile: Profile, headers: RequestHeaders): Map<string, string> {
  const values = new Map<string, string>();
  for (const header of profile.headers) {
    const value = headerOf(headers, header.name);
    if (value === "") throw new VerificationError("missing_header", `the request has no ${header.name}; check the endpoint's profile`);
    const pieces = header.pattern === undefined ? [value] : new RegExp(header.pattern).exec(value)?.slice(1);
    if (!pieces) throw new VerificationError("malformed_header", `${header.name} does not have the profile's form`);
    header.values.forEach((name, index) => values.set(name, pieces[index] ?? ""));
  }
  return values;
}

function membersOf(body: unknown): unknown[] | undefined {
  const events = memberOf(body, "events");
  const isMember = (member: unknown) => Boolean(textOf(member, "id")) && memberOf(member, "payload") !== undefined;
  return Array.isArray(events) && events.length > 0 && events.every(isMember) ? events : undefined;
}
