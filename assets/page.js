// Brings a page to life. Without it, the page shows the finite image and its form submits.

import { configurator } from "./configurator.js";
import { element } from "./dom.js";
import { Player } from "./player.js";

function showCopyButtons() {
  document.querySelectorAll("[data-copy]").forEach((button) => button.removeAttribute("hidden"));
}

/** @param {HTMLElement} button */
async function copy(button) {
  const snippet = element(button.dataset.copy ?? "", HTMLTextAreaElement);
  let copied = true;
  try {
    await navigator.clipboard.writeText(snippet.value);
  } catch {
    // Plain HTTP has no clipboard API.
    snippet.select();
    copied = document.execCommand("copy");
  }
  button.textContent = element("announcement", HTMLElement).textContent = copied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => {
    button.textContent = "Copy";
    element("announcement", HTMLElement).textContent = "";
  }, 2000);
}

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.copy) copy(target);
});
showCopyButtons();

// A stream that starts before `load` keeps the page loading for ever.
/** @type {Promise<Player>} */
const player = new Promise((resolve) => addEventListener("load", () => setTimeout(() => resolve(new Player()))));

const form = document.getElementById("configurator");
if (form instanceof HTMLFormElement) {
  configurator(form, async (page) => {
    showCopyButtons();
    (await player).configure(page);
  });
}
