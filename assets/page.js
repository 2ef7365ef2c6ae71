// Brings a page to life. Without it, the page shows the finite image and its form submits.

import { colourPickers } from "./colours.js";
import { Configurator } from "./configurator.js";
import { element } from "./dom.js";
import { miniature } from "./miniature.js";
import { Player } from "./player.js";
import { snippetButtons } from "./snippets.js";
import { pauseButton, transport } from "./transport.js";

const player = new Player();
pauseButton(player);

const form = document.getElementById("configurator");
if (form instanceof HTMLFormElement) {
  const configurator = new Configurator(form);
  transport(player);
  miniature(player);
  colourPickers(configurator);
  snippetButtons(configurator);
  configurator.addEventListener("page", (event) => player.configure(/** @type {CustomEvent<Document>} */ (event).detail));
  // A PNG is of the generation that the reader has stepped to.
  player.addEventListener("seek", () => {
    const { still } = player.settings;
    const field = element("field-generation", HTMLInputElement);
    const generation = Math.min(player.generation, Number(field.dataset.most));
    if (still !== null && generation !== Number(field.value)) configurator.set(field.name, String(generation));
  });
} else {
  snippetButtons();
}
