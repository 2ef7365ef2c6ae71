// Brings a page to life. Without it, the page shows the finite image and its form submits.

import { colourPickers } from "./colours.js";
import { Configurator } from "./configurator.js";
import { fullScreen, miniature, panningHint, stickyHeights } from "./layout.js";
import { Player } from "./player.js";
import { snippetButtons } from "./snippets.js";
import { pauseButton, transport } from "./transport.js";

const player = new Player();
pauseButton(player);
panningHint(player);

const form = document.getElementById("configurator");
if (form instanceof HTMLFormElement) {
  const configurator = new Configurator(form);
  transport(player);
  miniature(player);
  fullScreen();
  stickyHeights();
  colourPickers(configurator);
  // A PNG is of the generation on screen, so Copy and Download stop the player there first.
  snippetButtons(configurator, () => player.settings.still !== null && !player.paused && player.toggle());
  configurator.addEventListener("page", (event) => player.configure(/** @type {CustomEvent<Document>} */ (event).detail));
  // A PNG is of the generation that the reader has stepped to.
  player.addEventListener("seek", () => {
    const { still } = player.settings;
    if (still !== null && still !== player.generation) configurator.set("generation", String(player.generation));
  });
} else {
  snippetButtons();
}
