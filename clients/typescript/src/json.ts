// JSON that keeps the digits of integers past 2^53, as bigint. Node 20 has no JSON.rawJSON and shows a reviver no source
// text, so such a number passes through JSON as a string with a random mark.
import { randomUUID } from "node:crypto";

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** `JSON.stringify` that writes a bigint as its digits, and refuses what it would write as null or {}: NaN, a Map and the like. */
export function stringifyJson(value: unknown): string {
  const mark = randomUUID();
  const text = JSON.stringify(value, function (this: unknown, key, member: unknown) {
    const lost = lostValue(member, memberOf(this, key));
    if (lost) throw new TypeError(`JSON cannot hold ${lost}, the value of ${JSON.stringify(key)}`);
    return typeof member === "bigint" ? mark + member.toString() : member;
  }) as string | undefined;
  if (text === undefined) throw new TypeError(`JSON cannot hold ${typeof value}`);
  return text.includes(mark) ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1") : text;
}

/** Names a value that JSON would lose. `original` is the member before its toJSON. */
function lostValue(member: unknown, original: unknown): string | undefined {
  if (typeof member === "number" && !Number.isFinite(member)) return String(member);
  if (member instanceof Map) return "a Map";
  if (member instanceof Set) return "a Set";
  if (member instanceof Promise) return "a Promise";
  return member === null && original instanceof Date ? "an invalid Date" : undefined;
}

/** Returns undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!/\d{16}/.test(text)) return parsed;
  const mark = randomUUID();
  const marked = text.replace(stringOrNumber, (token) => (isUnsafeInteger(token) ? `"${mark}${token}"` : token));
  return JSON.parse(marked, (_key, member: unknown) =>
    typeof member === "string" && member.startsWith(mark) ? BigInt(member.slice(mark.length)) : member,
  );
}

function isUnsafeInteger(token: string): boolean {
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
}

/** Returns an object's member, or undefined for any other value. */
export function memberOf(value: unknown, name: string | undefined): unknown {
  return typeof value === "object" && value !== null && name !== undefined ? (value as Record<string, unknown>)[name] : undefined;
}

/** Returns an object's member if that is a string. */
export function textOf(value: unknown, name: string | undefined): string | undefined {
  const member = memberOf(value, name);
  return typeof member === "string" ? member : undefined;
}
