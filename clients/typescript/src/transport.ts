import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, ConnectionError } from "./errors.js";
import { parseJson, textOf } from "./json.js";

const firstBackoffMs = 250;
const longestWaitMs = 30_000;
const retriedStatuses = [429, 502, 503, 504];

/** How one call is sent. */
export interface Policy {
  fetch: typeof fetch;
  timeoutMs: number;
  retries: number;
  signal: AbortSignal | undefined;
  idempotencyKey: string | undefined;
}

/** Sends a request until it succeeds or the policy ends it. The answer is a success, and is in memory whole. */
export async function send(request: Request, policy: Policy): Promise<Response> {
  const body = request.body && (await request.arrayBuffer());
  for (let retry = 0; ; retry++) {
    try {
      return await sendOnce(request, body, policy);
    } catch (error) {
      if (!(error instanceof ApiError || error instanceof ConnectionError)) throw error;
      error.idempotencyKey = policy.idempotencyKey;
      const waitMs = retry < policy.retries ? waitAfter(error, retry) : undefined;
      if (waitMs === undefined) throw error;
      // An abort ends the wait early, and the next try throws its reason.
      await sleep(waitMs, undefined, { signal: policy.signal }).catch(() => undefined);
    }
  }
}

/** Returns undefined if another try is of no use, or is too far off to wait for. */
function waitAfter(error: ApiError | ConnectionError, retry: number): number | undefined {
  const backoffMs = firstBackoffMs * 2 ** Math.min(retry, 6) * (1 + Math.random() / 2);
  if (error instanceof ConnectionError) return backoffMs;
  const askedMs = error.retryAfterMs ?? 0;
  if (!retriedStatuses.includes(error.status) || askedMs > longestWaitMs) return undefined;
  return Math.max(backoffMs, askedMs + Math.random() * firstBackoffMs);
}

// The body is read here, also that of a failure: so the timeout covers it, and the connection is free for the next try.
async function sendOnce(request: Request, body: ArrayBuffer | null, { fetch, timeoutMs, signal }: Policy): Promise<Response> {
  signal?.throwIfAborted();
  // Not AbortSignal.any: Node may collect a timeout signal that only it refers to, which then never fires.
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener("abort", abort);
  let response: Response;
  let text: string;
  try {
    const { url, method, headers } = request;
    response = await fetch(url, { method, headers, body, redirect: "manual", signal: controller.signal });
    text = await response.text();
  } catch (cause) {
    signal?.throwIfAborted();
    const why = controller.signal.aborted ? `timed out after ${timeoutMs} ms` : rootCause(cause);
    throw new ConnectionError(`no answer from ${new URL(request.url).origin}: ${why}`, { cause });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  if (!response.ok) throw errorOf(response, text);
  return new Response(response.status === 204 ? null : text, { status: response.status });
}

// Node's own message is only "fetch failed".
function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? rootCause(error.cause) : error.message || (textOf(error, "code") ?? error.name);
}

function errorOf(response: Response, text: string): ApiError {
  const problem = parseJson(text);
  const code = textOf(problem, "code");
  const detail = textOf(problem, "detail");
  const retryAfterMs = parseRetryAfter(response.headers.get("Retry-After") ?? "");
  if (code === undefined || detail === undefined) return unexpectedAnswer(response.status, retryAfterMs);
  return new ApiError({ status: response.status, code, detail, field: textOf(problem, "field"), retryAfterMs });
}

/** Leaves the body out, since a proxy's page may repeat the request's token. */
export function unexpectedAnswer(status: number, retryAfterMs?: number): ApiError {
  const detail =
    status >= 300 && status < 400
      ? "the answer is a redirect, which is never followed; give the client the final URL"
      : "the answer is not Ulak's; check the client's URL, and any proxy on the way";
  return new ApiError({ status, detail, retryAfterMs });
}

function parseRetryAfter(value: string): number | undefined {
  const waitMs = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(waitMs, 0);
}
