// Copy and Download, which wait for a field that has just been edited.

import { element } from "./dom.js";

const TELLING_MS = 2000;

/** @param {import("./configurator.js").Configurator} [configurator] */
export function snippetButtons(configurator) {
  /** @returns {Promise<boolean>} Whether the snippets now say what the form says. */
  async function settle() {
    if (!configurator || (await configurator.settle())) return true;
    document.querySelector("[data-problem]:not(:empty)")?.scrollIntoView({ block: "center" });
    return false;
  }

  for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-copy]"))) {
    const snippet = element(button.dataset.copy ?? "", HTMLTextAreaElement);
    button.hidden = false;
    button.onclick = async () => tell(button, (await settle()) ? await copy(snippet) : "Fix the error first");
  }
  for (const link of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("a[download]"))) {
    link.onclick = async (event) => {
      if (configurator?.settled !== false) return;
      event.preventDefault();
      if (await settle()) link.click();
    };
  }
}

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
  }, TELLING_MS);
}
