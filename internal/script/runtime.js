// What a script finds around it, and the calls with which vm.go drives it. The file's value is this function.
(function install(
  /** @type {boolean} whether the console is kept */ logging,
  /** @type {number} */ maxOutput,
  /** @type {string} the message for a result that is longer */ tooMuchOutput,
  /** @type {number} the length of a line of the log */ maxText,
) {
  "use strict";

  /** @type {Record<string, unknown>} */
  const globals = globalThis;
  const host = /** @type {Host} */ (globals.host);
  delete globals.host;
  // Taken before the script can replace them.
  const { parse, stringify } = JSON;
  const { ArrayBuffer, Date: RealDate, Promise, eval: evaluate } = globalThis;

  // The clock and the random numbers (a small fast counting generator) start anew for each webhook.
  let now = 0;
  let [a, b, c, counter] = [0, 0, 0, 0];
  let stirred = false;

  /** @param {number} time @param {number} seed */
  function reset(time, seed) {
    now = time;
    a = 0;
    b = seed | 0;
    c = (seed / 2 ** 32) | 0;
    counter = 1;
    stirred = false;
  }

  function next32() {
    const result = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result >>> 0;
  }

  Math.random = function random() {
    for (let i = 0; !stirred && i < 12; i++) next32();
    stirred = true;
    return (next32() * 2 ** 21 + (next32() >>> 11)) / 2 ** 53;
  };

  /** @param {unknown[]} args */
  function Date(...args) {
    if (!new.target) return new RealDate(now).toString();
    return Reflect.construct(RealDate, args.length ? args : [now], new.target);
  }
  Date.prototype = RealDate.prototype;
  Date.prototype.constructor = Date;
  Date.now = () => now;
  Date.parse = RealDate.parse;
  Date.UTC = RealDate.UTC;
  globals.Date = Date;

  // JSON that the script writes or reads by itself keeps the payload's digits too. See spellings.go.
  let respelling = false;
  /** @param {unknown} text */
  const needsRespelling = (text) => respelling && typeof text === "string" && text.length <= maxOutput;
  JSON.stringify = (value, replacer, space) => {
    const text = stringify(value, /** @type {string[]} a function passes too */ (replacer), space);
    return needsRespelling(text) ? host("restore", text) : text;
  };
  JSON.parse = (text, reviver) => parse(needsRespelling(text) ? host("hide", text) : text, reviver);

  /** @param {unknown} value @returns {string} */
  function show(value) {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return JSON.stringify(value);
    } catch {
      return String(value);
    }
  }

  /** @param {unknown[]} values */
  function log(...values) {
    if (logging) logging = host("log", values.map(show).join(" ").slice(0, maxText + 1));
  }
  globals.console = { log, info: log, warn: log, error: log, debug: log };

  /** @param {unknown} text */
  globals.btoa = (text) => {
    const bytes = Uint8Array.from(String(text), (character) => {
      if (character > "\xff") throw new TypeError("btoa takes only characters up to U+00FF");
      return character.charCodeAt(0);
    });
    return bytes.toBase64();
  };
  /** @param {unknown} text */
  globals.atob = (text) => Array.from(Uint8Array.fromBase64(String(text)), (byte) => String.fromCharCode(byte)).join("");

  /** @param {unknown} value */
  function kind(value) {
    if (value === undefined || value === null) return String(value);
    if (Array.isArray(value)) return "an array";
    return typeof value === "object" ? "an object" : `a ${typeof value}`;
  }

  /** A thrown object that is no Error would read "[object Object]". @param {unknown} error */
  function readable(error) {
    return kind(error) === "an object" && !(error instanceof Error) ? `the script threw ${show(error)}` : error;
  }

  /** @param {unknown} headers @returns {Record<string, string> | undefined} */
  function checkHeaders(headers) {
    if (headers === undefined || headers === null) return undefined;
    if (kind(headers) !== "an object" || headers instanceof Map) {
      throw `webhook.headers must be a plain object of names and values, not ${headers instanceof Map ? "a Map" : kind(headers)}`;
    }
    /** @type {Record<string, string> | undefined} */
    let checked;
    for (const name of Object.keys(headers)) {
      const value = /** @type {Record<string, unknown>} */ (headers)[name];
      if (value === undefined || value === null) continue;
      if (typeof value === "object" || typeof value === "function") throw `the header ${name} must be a string, not ${kind(value)}`;
      checked ??= /** @type {Record<string, string>} */ (/** @type {object} */ ({ __proto__: null }));
      checked[name] = String(value);
    }
    return checked;
  }

  /** @param {unknown} payload @returns {string | undefined} */
  function encodePayload(payload) {
    try {
      return stringify(payload);
    } catch (error) {
      throw error instanceof TypeError ? `webhook.payload cannot be written as JSON: ${error.message}` : error;
    }
  }

  // The webhook as it was given, for what the handler leaves out.
  let givenMethod = "";
  let givenURL = "";

  /**
   * Checks what the handler returned. What is wrong with it has no place in the code, so it is thrown as bare text.
   * @param {unknown} returned
   * @returns {string} the head as a line of JSON, and the body
   */
  function encode(returned) {
    if (kind(returned) !== "an object") throw `handler must return the webhook, but returned ${kind(returned)}`;
    const webhook = /** @type {Record<string, unknown>} */ (returned);
    const cancel = webhook.cancel ?? false;
    if (typeof cancel !== "boolean") throw `webhook.cancel must be true or false, not ${kind(cancel)}`;
    if (cancel) return '{"cancel":true}\n';

    const anyCase = webhook.method ?? givenMethod;
    const method = typeof anyCase === "string" ? anyCase.toUpperCase() : kind(anyCase);
    if (method !== "POST" && method !== "PUT" && method !== "PATCH") throw `webhook.method must be POST, PUT or PATCH, not ${method}`;
    const url = webhook.url ?? givenURL;
    if (typeof url !== "string") throw `webhook.url must be a string, not ${kind(url)}`;

    const rawPayload = webhook.rawPayload;
    const raw = rawPayload !== undefined && rawPayload !== null;
    if (raw && typeof rawPayload !== "string") throw `webhook.rawPayload must be a string, not ${kind(rawPayload)}`;
    const body = raw ? rawPayload : encodePayload(webhook.payload);
    if (body === undefined) throw "handler must return the webhook, but what it returned has no payload";

    // The engine is slow to write an object.
    const headers = checkHeaders(webhook.headers);
    const head = `{"raw":${raw},"method":"${method}","url":${stringify(url)}${headers ? `,"headers":${stringify(headers)}` : ""}}`;
    if (head.length + body.length > maxOutput) throw tooMuchOutput;
    return head + "\n" + body;
  }

  /** @type {(webhook: object) => unknown} */
  let handler;
  /** @type {{state: string, value: unknown} | undefined} what became of the promise of an async handler */
  let promised;

  return {
    /** @param {number} time @param {number} seed @param {string} code */
    load(time, seed, code) {
      reset(time, seed);
      handler = evaluate(code + "\n;typeof handler === 'function' ? handler : undefined");
      if (typeof handler !== "function") throw "the code must declare a function named handler";
    },

    /**
     * @param {number} time @param {number} seed @param {string} method @param {string} url @param {string} eventType
     * @param {string} env JSON, or empty @param {string} params JSON, or empty @param {string} payload @param {boolean} oddNumbers
     * @returns {string | undefined} the result, unless settle has it
     */
    call(time, seed, method, url, eventType, env, params, payload, oddNumbers) {
      reset(time, seed);
      respelling = oddNumbers;
      const webhook = {
        method,
        url,
        eventType,
        env: env ? parse(env) : {},
        payload: null,
        transformationsParams: (params ? parse(params) : null) ?? {},
        headers: {},
        cancel: false,
      };
      try {
        webhook.payload = parse(payload);
      } catch (error) {
        throw error instanceof SyntaxError ? `the payload cannot be read as JSON: ${error.message}` : error;
      }
      givenMethod = method;
      givenURL = url;

      let result;
      try {
        result = handler(webhook);
      } catch (error) {
        throw readable(error);
      }
      if (!(result instanceof Promise)) return encode(result);
      const outcome = { state: "pending", value: undefined };
      result.then(
        (value) => Object.assign(outcome, { state: "kept", value }),
        (value) => Object.assign(outcome, { state: "broken", value }),
      );
      promised = outcome;
      return undefined;
    },

    settle() {
      const { state, value } = /** @type {NonNullable<typeof promised>} */ (promised);
      promised = undefined;
      if (state === "pending") throw "handler returned a promise that never settles";
      if (state === "broken") throw readable(value);
      return encode(value);
    },

    allocate() {
      new ArrayBuffer(4096);
    },
  };
});
