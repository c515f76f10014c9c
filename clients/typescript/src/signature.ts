import { createHmac, createPrivateKey, createPublicKey, createSecretKey, timingSafeEqual, verify, type KeyObject } from "node:crypto";

type Encoding = "hex" | "base64" | "base64url";

/** How a profile signs, and where its body has the event. Values go by the names of their placeholders. */
export interface Profile {
  /** The headers that hold the signature and the signed values. A pattern has a group for each value. */
  headers: { name: string; values: string[]; pattern?: string }[];
  content: ({ value: string } | { literal: string })[];
  algorithm: "sha1" | "sha256" | "sha512" | "ed25519";
  encoding: Encoding;
  prefix: string;
  /** Empty if there is room for only one signature. */
  separator: string;
  /** Without it, the secret's own text is the key. */
  key?: { prefix: string; encoding: Encoding };
  /** The names of the body's members. Without it, the body is the bare data. */
  envelope?: { data: string; id?: string; type?: string; tenantId?: string; occurredAt?: string; sequence?: string };
}

const privateKeyPrefix = "whsk_";
const ed25519KeyBytes = 32;
const pkcs8Ed25519Header = Buffer.from("302e020100300506032b657004220420", "hex");
const alphabets = { hex: /^([\da-f]{2})+$/i, base64: /^[\da-z+/]+={0,2}$/i, base64url: /^[\w-]+={0,2}$/ };

// Buffer.from alone skips whatever it cannot read.
function decode(text: string, encoding: Encoding): Buffer | undefined {
  return alphabets[encoding].test(text) ? Buffer.from(text, encoding) : undefined;
}

/** Returns undefined if the secret does not fit the profile. */
export function keyOf(profile: Profile, secret: string): KeyObject | undefined {
  if (!profile.key) return createSecretKey(secret, "utf8");
  const isPrivate = profile.algorithm === "ed25519" && secret.startsWith(privateKeyPrefix);
  const prefix = isPrivate ? privateKeyPrefix : profile.key.prefix;
  const bytes = decode(secret.startsWith(prefix) ? secret.slice(prefix.length) : secret, profile.key.encoding);
  if (!bytes?.length) return undefined;
  if (profile.algorithm !== "ed25519") return createSecretKey(bytes);
  if (isPrivate && [ed25519KeyBytes, 2 * ed25519KeyBytes].includes(bytes.length)) {
    const key = Buffer.concat([pkcs8Ed25519Header, bytes.subarray(0, ed25519KeyBytes)]);
    return createPublicKey(createPrivateKey({ key, format: "der", type: "pkcs8" }));
  }
  if (bytes.length !== ed25519KeyBytes) return undefined;
  return createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: bytes.toString("base64url") }, format: "jwk" });
}

/** Skips entries of another scheme, which a sender may put beside the profile's own. */
export function signaturesIn(profile: Profile, list: string): Buffer[] {
  return (profile.separator === "" ? [list] : list.split(profile.separator))
    .map((entry) => entry.trim())
    .filter((entry) => entry.startsWith(profile.prefix))
    .flatMap((entry) => decode(entry.slice(profile.prefix.length), profile.encoding) ?? []);
}

/** Reports whether the key made any of the signatures, comparing in constant time. */
export function signedAny(profile: Profile, key: KeyObject, content: Buffer, signatures: Buffer[]): boolean {
  if (profile.algorithm === "ed25519") return signatures.some((signature) => verify(null, content, key, signature));
  const expected = createHmac(profile.algorithm, key).update(content).digest();
  return signatures.some((signature) => signature.length === expected.length && timingSafeEqual(signature, expected));
}
