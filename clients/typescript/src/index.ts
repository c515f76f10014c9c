export { Ulak, type CallOptions, type ClientOptions, type PublishOptions } from "./client.js";
export { ApiError, ConnectionError, VerificationError, type ErrorCode, type Refusal } from "./errors.js";
export type { AnyEvents, BatchEvent, NewEvent, Schemas } from "./events.js";
export type { operations, paths } from "./generated/schema.js";
export { stringifyJson } from "./json.js";
export { publishInTransaction, type OutboxEvent, type Transaction } from "./outbox.js";
export { Verifier, type ProfileName, type RawBody, type RequestHeaders, type VerifiedEvent, type VerifierOptions } from "./verifier.js";
