// The colour pickers, which write into the field of own colours.

import { element, prefersDark, scheme } from "./dom.js";

/** @param {import("./configurator.js").Configurator} configurator */
export function colourPickers(configurator) {
  const palette = element("field-palette", HTMLInputElement);
  const pickers = [...element("pickers", HTMLElement).querySelectorAll("input")];
  const restore = element("restore", HTMLButtonElement);
  let setAside = "";

  function showColours() {
    const colours = element("levels", HTMLElement).dataset[prefersDark.matches ? "dark" : "light"]?.split(" ") ?? [];
    pickers.forEach((picker, level) => picker !== document.activeElement && (picker.value = colours[level]));
  }

  element("pickers", HTMLElement).addEventListener("input", ({ target }) => {
    const colours = pickers.map((picker) => picker.value.slice(1));
    // A picker cannot say "transparent".
    if (palette.value.startsWith("transparent") && target !== pickers[0]) colours[0] = "transparent";
    palette.value = colours.join("-");
    restore.hidden = true;
  });
  // Own colours would hide the theme that was just chosen.
  element("themes", HTMLElement).addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !palette.value) return;
    setAside = palette.value;
    restore.hidden = false;
    configurator.set("palette", "");
  });
  restore.onclick = () => {
    restore.hidden = true;
    configurator.set("palette", setAside);
  };
  palette.addEventListener("input", () => (restore.hidden = true));
  configurator.addEventListener("page", showColours);
  scheme.addEventListener("change", showColours);
  showColours();
}
