import { randomUUID } from "node:crypto";
import createClient, { type Client } from "openapi-fetch";
import type { AnyEvents, BatchEvent, NewEvent, Schemas } from "./events.js";
import { keyedRoutes, repeatableRoutes, slowRoutes } from "./generated/retries.js";
import { memberOf, parseJson, stringifyJson, textOf } from "./json.js";
import type { AnswerOf, AnyPaths, Argument, InputOf, ListPath, Method, Parameters, PathOf, RowOf } from "./routes.js";
import { send, unexpectedAnswer } from "./transport.js";

const longestPollMs = 60_000;
const longestTimeoutMs = 24 * 60 * 60 * 1000;
const publishOptions: (keyof PublishOptions)[] = ["idempotencyKey", "signal", "timeoutMs", "retries"];

export interface CallOptions {
  /** Ends the call and its retries, which then throws the signal's reason. */
  signal?: AbortSignal | undefined;
  /** For each try; by default 30 s, or 5 minutes for long work such as an import. A poll with `wait` gets a minute more. */
  timeoutMs?: number | undefined;
  /** How often a call that is safe to repeat is tried again; 3 by default. */
  retries?: number | undefined;
}

export interface PublishOptions extends CallOptions {
  /** Makes a repeat of this call safe. By default a random key covers the client's own retries. */
  idempotencyKey?: string | undefined;
}

export interface ClientOptions extends Omit<CallOptions, "signal"> {
  /** Where Ulak is, such as `http://127.0.0.1:8470`. It may have a path. */
  url: string | URL;
  /** An API key or a JWT. It may be undefined for the sake of `process.env`, which is then an error. */
  token: string | undefined;
  /** Replaces the global one, as for a proxy. */
  fetch?: typeof fetch;
}

type Input<M extends Method, P extends PathOf<M>> = Argument<InputOf<M, P> & CallOptions>;
type AnyInput = CallOptions & { params?: Parameters; body?: unknown };

/**
 * A client of Ulak's API. A failed call throws an `ApiError` or a `ConnectionError`.
 *
 * @typeParam Events - What `ulak catalog types --lang ts` writes. With it, a wrong type or field does not compile.
 */
export class Ulak<Events extends object = AnyEvents> {
  readonly #api: Client<AnyPaths>;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = { ...options };
    this.#api = createClient<AnyPaths>({
      baseUrl: baseUrlOf(options.url),
      headers: { Authorization: authorizationOf(options.token), "User-Agent": "ulak-typescript/0.2.0" },
      bodySerializer: stringifyJson,
    });
  }

  /** Publishes an event once, however often the request has to be tried. */
  async publish(tenant: string, event: NewEvent<Events>, options: PublishOptions = {}): Promise<Schemas["Receipt"]> {
    checkOptions(options);
    const params = { path: { tenant }, header: { "Idempotency-Key": options.idempotencyKey } };
    return this.#call("post", "/api/v1/tenants/{tenant}/events", { ...options, params, body: event });
  }

  /** Publishes all of the events or none, and returns their receipts in the same order. */
  async publishBatch(events: readonly BatchEvent<Events>[], options: PublishOptions = {}): Promise<Schemas["Receipt"][]> {
    checkOptions(options);
    const params = { header: { "Idempotency-Key": options.idempotencyKey } };
    const receipts = await this.#call<Schemas["BatchReceipt"]>("post", "/api/v1/events/batch", { ...options, params, body: { events } });
    return receipts.data;
  }

  /** Yields every item of a list, fetching each page when it is reached. `limit` is the size of a page. */
  async *list<P extends ListPath>(path: P, ...[given]: Input<"get", P>): AsyncGenerator<RowOf<P>, void, undefined> {
    const input = (given ?? {}) as AnyInput;
    let cursor = input.params?.query?.cursor;
    // A page of a search can be empty and still have a next one.
    do {
      const params = { ...input.params, query: { ...input.params?.query, cursor } };
      const page = await this.#call<{ data: RowOf<P>[]; nextCursor: string | null }>("get", path, { ...input, params });
      yield* page.data;
      cursor = page.nextCursor;
    } while (cursor);
  }

  /** Calls a GET route of the OpenAPI document, and returns its answer. */
  get<P extends PathOf<"get">>(path: P, ...[input]: Input<"get", P>): Promise<AnswerOf<"get", P>> {
    return this.#call("get", path, input as AnyInput);
  }

  /** Calls a POST route. */
  post<P extends PathOf<"post">>(path: P, ...[input]: Input<"post", P>): Promise<AnswerOf<"post", P>> {
    return this.#call("post", path, input as AnyInput);
  }

  /** Calls a PUT route. */
  put<P extends PathOf<"put">>(path: P, ...[input]: Input<"put", P>): Promise<AnswerOf<"put", P>> {
    return this.#call("put", path, input as AnyInput);
  }

  /** Calls a PATCH route. What the body leaves out stays, and null restores a default. */
  patch<P extends PathOf<"patch">>(path: P, ...[input]: Input<"patch", P>): Promise<AnswerOf<"patch", P>> {
    return this.#call("patch", path, input as AnyInput);
  }

  /** Calls a DELETE route. */
  delete<P extends PathOf<"delete">>(path: P, ...[input]: Input<"delete", P>): Promise<AnswerOf<"delete", P>> {
    return this.#call("delete", path, input as AnyInput);
  }

  async #call<Answer>(method: Method, path: string, input: AnyInput = {}): Promise<Answer> {
    const route = `${method.toUpperCase()} ${path}`;
    const params = { ...input.params };
    checkPathParameters(path, params.path);
    const key = keyedRoutes.has(route) ? params.header?.["Idempotency-Key"]?.trim() || randomUUID() : undefined;
    // Ulak reads the key as UTF-8, and fetch sends each character as one byte.
    if (key) params.header = { ...params.header, "Idempotency-Key": Buffer.from(key).toString("latin1") };
    const timeoutMs = input.timeoutMs ?? this.#options.timeoutMs ?? (slowRoutes.has(route) ? 300_000 : 30_000);
    if (!(timeoutMs > 0 && timeoutMs <= longestTimeoutMs)) throw new RangeError("timeoutMs must be above 0, and at most a day");
    const policy = {
      fetch: this.#options.fetch ?? fetch,
      timeoutMs: timeoutMs + (params.query?.wait ? longestPollMs : 0),
      retries: repeatableRoutes.has(route) ? (input.retries ?? this.#options.retries ?? 3) : 0,
      signal: input.signal,
      idempotencyKey: key,
    };
    const { data, response } = await this.#api.request(method, path as "/", {
      params,
      body: input.body,
      parseAs: "text",
      fetch: (request) => send(request, policy),
    });
    const answer = parseJson(data ?? "");
    const fits = key ? hasReceipts(answer, input.body) : answer !== undefined || response.status === 204;
    if (!fits) throw Object.assign(unexpectedAnswer(response.status), { idempotencyKey: key });
    return answer as Answer;
  }
}

/** Keeps another service's 200 from passing for events on disk. */
function hasReceipts(answer: unknown, body: unknown): boolean {
  const isReceipt = (value: unknown) => Boolean(textOf(value, "id"));
  const events = memberOf(body, "events");
  if (!Array.isArray(events)) return isReceipt(answer);
  const receipts = memberOf(answer, "data");
  return Array.isArray(receipts) && receipts.length === events.length && receipts.every(isReceipt);
}

// Without a compiler, a misplaced `id` or `deliverAt` would be dropped in silence.
function checkOptions(options: PublishOptions): void {
  const unknown = Object.keys(options).find((name) => !publishOptions.includes(name as keyof PublishOptions));
  if (unknown) throw new TypeError(`${unknown} is not one of the options ${publishOptions.join(", ")}; does it belong in the event?`);
}

// The errors repeat neither the URL nor the token, since either may hold a secret.

function baseUrlOf(given: string | URL): string {
  const url = URL.canParse(String(given)) ? new URL(given) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password || url.search) {
    throw new TypeError("url must be like https://ulak.example.com, with no user, password or query");
  }
  return url.origin + url.pathname.replace(/(\/api\/v1)?\/*$/, "");
}

function authorizationOf(given: string | undefined): string {
  const token = given?.trim() ?? "";
  if (token === "") throw new TypeError("token is missing; give an API key or a JWT");
  if (!/^[ -~]+$/.test(token)) throw new TypeError("token holds a line break, or another character that is not printable ASCII");
  return `Bearer ${token}`;
}

// A URL drops such a segment however it is escaped, so the call would reach another route.
function checkPathParameters(path: string, values: Record<string, unknown> = {}): void {
  for (const [, name = ""] of path.matchAll(/\{(\w+)\}/g)) {
    const value = values[name] ?? "";
    if (value === "" || value === "." || value === "..") throw new TypeError(`${name} must be given, and cannot be "." or ".."`);
  }
}
