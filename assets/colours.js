// The colour pickers, which write into a field of own colours.

import { element, prefersDark, scheme } from "./dom.js";

/** @typedef {import("./configurator.js").Configurator} Configurator */

/** @param {Configurator} configurator */
export function colourPickers(configurator) {
  const rows = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-pickers]"));
  const fields = [...rows].map((row) => connect(row, configurator));
  const restore = element("restore", HTMLButtonElement);
  /** @type {string[]} */
  let setAside = [];

  // Own colours would hide the theme that was just chosen.
  element("field-theme", HTMLElement).addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !fields.some((field) => field.value)) return;
    setAside = fields.map((field) => field.value);
    restore.hidden = false;
    fields.forEach((field) => configurator.set(field.name, ""));
  });
  restore.onclick = () => {
    restore.hidden = true;
    fields.forEach((field, index) => field.value || configurator.set(field.name, setAside[index]));
  };
}

/**
 * Keeps a row of pickers and its field in step. Only the server reads what was typed there.
 * @param {HTMLElement} row
 * @param {Configurator} configurator
 * @returns {HTMLInputElement} The field.
 */
function connect(row, configurator) {
  const field = element(`field-${row.dataset.pickers}`, HTMLInputElement);
  const pickers = [...row.querySelectorAll("input")];
  /** @type {string[]} As the field takes them: six digits, or `transparent`, which a picker cannot show. */
  let colours = [];
  let wasTyped = false;

  function showColours() {
    const shown = element(`shown-${field.name}`, HTMLElement);
    colours = shown.dataset[prefersDark.matches ? "dark" : "light"]?.split(" ") ?? [];
    pickers.forEach((picker, index) => {
      const isTransparent = picker.classList.toggle("transparent", colours[index] === "transparent");
      if (picker !== document.activeElement) picker.value = isTransparent ? "#808080" : `#${colours[index]}`;
    });
  }

  field.addEventListener("input", () => (wasTyped = true));
  pickers.forEach((picker, index) => {
    picker.oninput = async () => {
      const picked = picker.value.slice(1);
      if (wasTyped) await configurator.settle();
      wasTyped = false;
      colours[index] = picked;
      configurator.set(field.name, colours.join("-"));
    };
  });
  configurator.addEventListener("page", showColours);
  scheme.addEventListener("change", showColours);
  showColours();
  return field;
}
