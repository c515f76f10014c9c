
/** @param {HTMLElement} picker */
function enhancePicker(picker) {
  const search = /** @type {HTMLInputElement} */ (picker.querySelector("[type=search]"));
  const count = /** @type {HTMLOutputElement} */ (picker.querySelector("output"));
  const nothing = /** @type {HTMLElement} */ (picker.querySelector(".picker-empty"));

  const showCount = () => (count.value = `${count.dataset.text} ${picker.querySelectorAll(":checked").length}`);
  picker.addEventListener("change", showCount);
  showCount();

  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  search.addEventListener("input", () => {
    const words = fold(search.value).split(/\s+/);
    for (const group of picker.querySelectorAll("details")) {
      for (const choice of group.querySelectorAll("label")) {
        const text = fold(choice.textContent ?? "");
        choice.hidden = !words.every((word) => text.includes(word));
      }
      group.hidden = !group.querySelector("label:not([hidden])");
      // A chosen family stands in for its types, so it is shown wherever they match.
      group.querySelector(".family:has(:checked)")?.removeAttribute("hidden");
      if (search.value) group.open = true;
    }
    nothing.hidden = picker.querySelector("details:not([hidden])") !== null;
  });
}

/**
 * Drops letter case and accents, and makes one letter of Turkish's dotted and dotless i.
 * @param {string} text
 */
function fold(text) {
  return text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ı", "i");
}

const eventPicker = document.getElementById("picker");
if (eventPicker) enhancePicker(eventPicker);
