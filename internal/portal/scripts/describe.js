// Together these keep the details under 3,000 characters.
const MOST_LINES = 15;
const LONGEST_NAME = 50;
const LONGEST_VALUE = 140;

/**
 * Lists the event's data as lines of "name: value". There is always at least one.
 * @param {{eventType: string, payload: any}} webhook
 * @returns {string[]}
 */
function describe({ eventType, payload }) {
  // Most profiles put the data in an envelope that repeats the type.
  const inner = payload?.type === eventType && ["data", "payload"].find((name) => name in payload);
  const lines = [];
  for (const [name, value] of fields(inner ? payload[inner] : payload, [])) {
    if (lines.length === MOST_LINES) return [...lines, "…"];
    lines.push(shorten(name || "data", LONGEST_NAME) + ": " + shorten(value, LONGEST_VALUE));
  }
  return lines;
}

/**
 * @param {any} value
 * @param {string[]} path
 * @returns {Generator<[string, string]>} names such as customer.city, each with its value
 */
function* fields(value, path) {
  const names = value !== null && typeof value === "object" ? Object.keys(value) : [];
  if (names.length === 0) {
    // JSON.stringify keeps every digit of a long number; String would round it.
    yield [path.join("."), typeof value === "string" && value !== "" ? value : JSON.stringify(value)];
  } else if (path.length === 5) {
    yield [path.join("."), "…"];
  } else {
    for (const name of names) yield* fields(value[name], [...path, name]);
  }
}

/**
 * Makes one line of a text, without control characters or half an emoji.
 * @param {string} text
 * @param {number} longest
 */
function shorten(text, longest) {
  const cut = text.length > longest ? text.slice(0, longest - 1) + "…" : text;
  return cut.toWellFormed().replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " ");
}
