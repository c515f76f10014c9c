// What each route takes and gives, read from the generated `paths`.
import type { ParamsOption, RequestBodyOption } from "openapi-fetch";
import type { paths } from "./generated/schema.js";

export type Method = "get" | "post" | "put" | "patch" | "delete";

/** The paths that have a method. */
export type PathOf<M extends Method> = { [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never }[keyof paths];

/** A route's `params` and `body`. */
export type InputOf<M extends Method, P extends keyof paths> = ParamsOption<paths[P][M]> & RequestBodyOption<paths[P][M]>;

/** The JSON of a route's success, or undefined if it has none. */
export type AnswerOf<M extends Method, P extends keyof paths> = paths[P][M] extends { responses: infer Responses }
  ? JsonOf<Responses[Exclude<keyof Responses, "default">]>
  : never;

type JsonOf<Response> = Response extends { content: { "application/json": infer Json } } ? Json : undefined;

/** The item of a route that answers in pages. */
export type RowOf<P extends keyof paths> = AnswerOf<"get", P> extends { data: (infer Row)[]; nextCursor: unknown } ? Row : never;

/** The paths that answer in pages. */
export type ListPath = { [P in PathOf<"get">]: [RowOf<P>] extends [never] ? never : P }[PathOf<"get">];

/** One argument, which can be left out if nothing in it is required. */
export type Argument<T> = Partial<T> extends T ? [input?: T] : [input: T];

/** Any route's parameters, once the compiler has checked them. */
export interface Parameters {
  path?: Record<string, unknown>;
  query?: Record<string, unknown>;
  header?: Record<string, string | undefined>;
}

/** Any route, likewise. */
export type AnyPaths = Record<
  "/",
  Record<
    Method,
    {
      parameters: Parameters;
      requestBody?: { content: { "application/json": unknown } };
      responses: { 200: { content: { "application/json": unknown } } };
    }
  >
>;
