// Removes the fields with these names, however deep they are. Letter case, "_" and "-" make no difference.
const REMOVED = ["email", "phone", "address", "firstName", "lastName"];

/** @param {{payload: any}} webhook */
function handler(webhook) {
  const removed = new Set(REMOVED.map(plain));
  const waiting = [webhook.payload];
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (value === null || typeof value !== "object") continue;
    for (const name of Object.keys(value)) {
      if (!Array.isArray(value) && removed.has(plain(name))) delete value[name];
      else waiting.push(value[name]);
    }
  }
  return webhook;
}

/** @param {string} name */
function plain(name) {
  return name.toLowerCase().replace(/[_-]/g, "");
}
