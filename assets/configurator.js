// Submits the form in the background, and takes the new preview, snippets and
// address from the page that the server answers with.

import { element, forScheme, scheme } from "./dom.js";

const TYPING_MS = 350;

/**
 * @param {HTMLFormElement} form
 * @param {(page: Document) => void} onPage
 * @returns {() => Promise<boolean>} Brings the snippets up to date with the form, and tells whether that worked.
 */
export function configurator(form, onPage) {
  const problem = element("problem", HTMLElement);
  const pickers = [...element("pickers", HTMLElement).querySelectorAll("input")];
  const palette = /** @type {HTMLInputElement} */ (form.elements.namedItem("palette"));
  let request = new AbortController();
  let shown = "";
  let typing = 0;
  /** @type {{ asked: string, done: Promise<void> } | undefined} */
  let pending;

  /** @returns {string} */
  function query() {
    // A field that does not apply is hidden and left out, so it cannot cause an error.
    const chosen = new FormData(form);
    const game = chosen.get("game") === "immunity" ? "immunity" : "life";
    for (const field of form.querySelectorAll("[data-game], [data-forge]")) {
      if (!(field instanceof HTMLElement)) continue;
      field.hidden = field.dataset.game ? field.dataset.game !== game : field.dataset.forge !== chosen.get("forge");
      if (field.hidden) field.querySelectorAll("[name]").forEach((input) => chosen.delete(input.getAttribute("name") ?? ""));
    }
    return String(new URLSearchParams([...chosen].map(([name, value]) => [name, String(value)])));
  }

  function showColours() {
    for (const picker of pickers) if (picker !== document.activeElement) picker.value = forScheme(picker);
  }

  /** @param {Document} page */
  function adopt(page) {
    // The buttons stay, so that a click which also leaves a field is not lost.
    for (const id of ["who", "picture-hint", "markdown-hint", "url-hint"]) {
      element(id, HTMLElement).replaceWith(element(id, HTMLElement, page));
    }
    for (const id of ["picture", "markdown", "url"]) {
      element(id, HTMLTextAreaElement).value = element(id, HTMLTextAreaElement, page).value;
    }
    const { href, download, textContent } = element("download", HTMLAnchorElement, page);
    Object.assign(element("download", HTMLAnchorElement), { href, download, textContent });
    element("pickers", HTMLElement, page).querySelectorAll("input").forEach((fresh, level) => {
      Object.assign(pickers[level].dataset, fresh.dataset);
    });
    showColours();
    // A pasted profile URL has become a forge and a login.
    for (const name of ["forge", "user"]) {
      const [field, fresh] = [form, page].map((root) => /** @type {HTMLInputElement | null} */ (root.querySelector(`[name=${name}]`)));
      if (field && fresh) field.value = fresh.value;
    }
    document.title = page.title;
    history.replaceState(null, "", element("screen", HTMLElement, page).dataset.page);
    onPage(page);
  }

  /** @param {string} cause A parameter's error starts with its name. */
  function complain(cause) {
    problem.textContent = cause;
    for (const field of form.querySelectorAll("[name]")) {
      field.ariaInvalid = cause.startsWith(`${field.getAttribute("name")} takes`) ? "true" : null;
    }
  }

  /**
   * @param {string} asked
   * @param {AbortSignal} signal
   */
  async function ask(asked, signal) {
    try {
      const answer = await fetch(`/?${asked}`, { signal });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      if (answer.ok) {
        adopt(page);
        shown = query() === asked ? asked : "";
      } else {
        complain(page.getElementById("cause")?.textContent ?? `The server answered ${answer.status}.`);
        if (answer.headers.get("x-quadlife-error") === "fetching") typing = setTimeout(submit, 1000);
      }
    } catch {
      if (signal.aborted) return;
      complain("The server cannot be reached.");
    }
    pending = undefined;
    form.ariaBusy = null;
  }

  /** @returns {Promise<boolean>} */
  async function submit() {
    clearTimeout(typing);
    const asked = query();
    if (asked !== pending?.asked) {
      request.abort();
      request = new AbortController();
      complain("");
      pending = asked === shown ? undefined : { asked, done: ask(asked, request.signal) };
      form.ariaBusy = pending ? "true" : null;
    }
    while (pending) await pending.done;
    return problem.textContent === "";
  }

  form.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    if (target.type === "color") palette.value = pickers.map((picker) => picker.value.slice(1)).join("-");
    if (target.name === "theme") palette.value = "";
    clearTimeout(typing);
    // Half a login would be a fetch for somebody else.
    if (target.name !== "user") typing = setTimeout(submit, TYPING_MS);
  });
  form.addEventListener("change", submit);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  scheme.addEventListener("change", showColours);
  element("apply", HTMLElement).hidden = true;
  showColours();
  shown = query();
  return submit;
}
