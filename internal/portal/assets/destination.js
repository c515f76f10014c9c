
/**
 * Keeps the permissions in step with the config, in place of the button that does so without a script.
 * @param {HTMLFieldSetElement} config
 * @param {HTMLElement} grants
 * @param {HTMLElement} button
 */
function followConfig(config, grants, button) {
  const form = /** @type {HTMLFormElement} */ (config.form);
  let asking = new AbortController();
  let timer = 0;

  /** @param {AbortSignal} signal */
  async function ask(signal) {
    const body = new URLSearchParams({ advise: "on" });
    for (const [name, value] of new FormData(form)) {
      if (name === "csrf" || name.startsWith("config.")) body.append(name, String(value));
    }
    const answer = await fetch(location.href, { method: "POST", body, signal });
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("grants");
    if (fresh && !signal.aborted) grants.replaceChildren(...fresh.childNodes);
    button.hidden = fresh !== null;
  }

  button.hidden = true;
  config.addEventListener("input", () => {
    clearTimeout(timer);
    asking.abort();
    asking = new AbortController();
    const { signal } = asking;
    timer = setTimeout(() => ask(signal).catch(() => (button.hidden = signal.aborted)), 250);
  });
}

const configFields = document.querySelector("fieldset#config");
const shownGrants = document.getElementById("grants");
const adviseButton = document.getElementById("advise");
if (configFields instanceof HTMLFieldSetElement && shownGrants && adviseButton) followConfig(configFields, shownGrants, adviseButton);
