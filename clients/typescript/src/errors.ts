import type { Schemas } from "./events.js";

/** A newer server may have more codes. */
export type ErrorCode = Schemas["Problem"]["code"] | (string & Record<never, never>);

/** An answer that is no success. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;
  /** Undefined if the answer is not Ulak's, such as a proxy's page. */
  readonly code: ErrorCode | undefined;
  readonly detail: string;
  /** The input at fault. */
  readonly field: string | undefined;
  /** How long the server asked to wait. */
  readonly retryAfterMs: number | undefined;
  /** Of a publish. After a 5xx it may have been stored, so repeat it with this key. */
  idempotencyKey: string | undefined;

  constructor(answer: { status: number; code?: ErrorCode; detail: string; field?: string | undefined; retryAfterMs?: number | undefined }) {
    super(`${answer.detail} (${answer.status}${answer.code ? ` ${answer.code}` : ""})`);
    this.status = answer.status;
    this.code = answer.code;
    this.detail = answer.detail;
    this.field = answer.field;
    this.retryAfterMs = answer.retryAfterMs;
  }
}

/** No whole answer came in time. The call may have had its effect. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  /** Of a publish. Repeat it with this key. */
  idempotencyKey: string | undefined;
}

/** `stale_timestamp` means that the signature itself is right. */
export type Refusal = "missing_header" | "malformed_header" | "mismatch" | "stale_timestamp";

/** A webhook is not to be trusted. Answer it with 401. */
export class VerificationError extends Error {
  override readonly name = "VerificationError";

  constructor(
    readonly reason: Refusal,
    message: string,
  ) {
    super(message);
  }
}
