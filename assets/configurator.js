// Submits the form in the background, and takes the new preview, snippets and
// address from the page that the server answers with.

import { element, forScheme, prefersDark } from "./dom.js";

const TYPING_MS = 350;

/**
 * @param {HTMLFormElement} form
 * @param {(page: Document) => void} onPage
 */
export function configurator(form, onPage) {
  const problem = element("problem", HTMLElement);
  const pickers = [...element("pickers", HTMLElement).querySelectorAll("input")];
  const palette = /** @type {HTMLInputElement} */ (form.elements.namedItem("palette"));
  let request = new AbortController();
  let shown = "";
  let typing = 0;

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
    for (const id of ["who", "embed"]) element(id, HTMLElement).replaceWith(element(id, HTMLElement, page));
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

  async function submit() {
    clearTimeout(typing);
    const asked = query();
    request.abort();
    const { signal } = (request = new AbortController());
    problem.textContent = "";
    if (asked === shown) return;
    try {
      const answer = await fetch(`/?${asked}`, { signal });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      if (answer.ok) {
        shown = asked;
        adopt(page);
        query();
      } else {
        problem.textContent = page.getElementById("cause")?.textContent ?? `The server answered ${answer.status}.`;
        if (answer.headers.get("x-quadlife-error") === "fetching") typing = setTimeout(submit, 1000);
      }
    } catch {
      if (!signal.aborted) problem.textContent = "The server cannot be reached.";
    }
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
  prefersDark.addEventListener("change", showColours);
  element("apply", HTMLElement).hidden = true;
  showColours();
  shown = query();
}
