// Brings a page to life. Without it, the page shows the finite image and its form submits.

import { configurator } from "./configurator.js";
import { element } from "./dom.js";
import { Player } from "./player.js";

/**
 * @param {HTMLTextAreaElement} snippet
 * @returns {Promise<string>} What to tell the reader.
 */
async function copy(snippet) {
  try {
    await navigator.clipboard.writeText(snippet.value);
    return "Copied";
  } catch {
    // Plain HTTP has no clipboard API.
    snippet.select();
    return document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

/**
 * @param {HTMLElement} button
 * @param {string} outcome
 */
function tell(button, outcome) {
  const announcement = element("announcement", HTMLElement);
  button.textContent = announcement.textContent = outcome;
  setTimeout(() => {
    button.textContent = "Copy";
    announcement.textContent = "";
  }, 2000);
}

// A stream that starts before `load` keeps the page loading for ever.
/** @type {Promise<Player>} */
const player = new Promise((resolve) => addEventListener("load", () => setTimeout(() => resolve(new Player()))));

const form = document.getElementById("configurator");
const settle = form instanceof HTMLFormElement ? configurator(form, async (page) => (await player).configure(page)) : async () => true;

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement && target.dataset.copy)) return;
  // The snippet may lag behind a field that was just edited.
  tell(target, (await settle()) ? await copy(element(target.dataset.copy, HTMLTextAreaElement)) : "Fix the error first");
});
document.querySelectorAll("[data-copy]").forEach((button) => button.removeAttribute("hidden"));
