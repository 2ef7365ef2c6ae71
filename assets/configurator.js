// Submits the form in the background. The server answers with the page for
// those choices, and the preview, snippets, download and address all come from that one page.

import { element } from "./dom.js";
import { willPass } from "./network.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

const TYPING_MS = 350;
const RETRY_MS = 1500;

/** Fires `page`, with the server's document as its `detail`, when a choice has taken effect. */
export class Configurator extends EventTarget {
  #form;
  /** @type {Map<Field, string>} What the fields that count only when finished, such as the login, last said. */
  #finished = new Map();
  /** The query that the page shows, or none after an error. */
  #shown;
  #address = location.pathname + location.search;
  /** @type {{ query: string, request: AbortController, done: Promise<void> } | undefined} */
  #pending;
  #timer = 0;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    super();
    this.#form = form;
    this.#fields().forEach((field) => this.#finish(field));
    this.#shown = this.#query();
    form.addEventListener("input", () => this.#submitIn(TYPING_MS));
    form.addEventListener("change", ({ target }) => {
      this.#finish(/** @type {Field} */ (target));
      this.#submit();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.settle();
    });
    // Back from a link within the page keeps the choices that were made since.
    addEventListener("popstate", () => history.replaceState(null, "", this.#address + location.hash));
    element("apply", HTMLElement).classList.add("unseen");
    element("apply", HTMLElement).tabIndex = -1;
  }

  /** @returns {boolean} Whether the page shows all that the form says. */
  get settled() {
    const typing = [...this.#finished].some(([field, value]) => field.value !== value);
    return !typing && !this.#pending && this.#shown === this.#query();
  }

  /** @returns {Promise<boolean>} Brings the page up to date with the form, and tells whether that worked. */
  async settle() {
    this.#fields().forEach((field) => this.#finish(field));
    this.#submit();
    while (this.#pending) await this.#pending.done;
    return this.#shown !== "";
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    /** @type {Field} */ (this.#form.elements.namedItem(name)).value = value;
    this.#submitIn(TYPING_MS);
  }

  /**
   * @param {HTMLFormElement} form
   * @returns {Field[]}
   */
  #fields(form = this.#form) {
    return [.../** @type {NodeListOf<Field>} */ (form.querySelectorAll("[name]"))];
  }

  /** @param {Field} field */
  #finish(field) {
    if ("whole" in field.dataset) this.#finished.set(field, field.value);
  }

  /** @returns {string} */
  #query() {
    const query = new URLSearchParams([...new FormData(this.#form)].map(([name, value]) => [name, String(value)]));
    // Half a login would be a fetch for somebody else.
    for (const [field, value] of this.#finished) query.set(field.name, value);
    return String(query);
  }

  /** @param {number} ms */
  #submitIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#submit(), ms);
  }

  #submit() {
    clearTimeout(this.#timer);
    const query = this.#query();
    if (query === this.#pending?.query) return;
    this.#pending?.request.abort();
    const request = new AbortController();
    this.#pending = query === this.#shown ? undefined : { query, request, done: this.#ask(query, request.signal) };
    this.#form.ariaBusy = this.#pending ? "true" : null;
  }

  /**
   * @param {string} query
   * @param {AbortSignal} signal
   */
  async #ask(query, signal) {
    const { page, ok, passing } = await fetchPage(`${this.#form.action}?${query}`, signal);
    if (signal.aborted) return;
    this.#pending = undefined;
    this.#form.ariaBusy = null;
    // An answer to a form that has changed since would undo what was typed.
    if (query !== this.#query()) return this.#submitIn(TYPING_MS);
    if (ok) this.#adopt(page);
    this.#shown = ok ? this.#query() : "";
    this.#showProblems(ok ? new Map() : problemsIn(page));
    if (passing) this.#submitIn(RETRY_MS);
  }

  /** @param {Document} page */
  #adopt(page) {
    for (const part of document.querySelectorAll("[data-from-server]")) {
      update(part, element(part.id, Element, page));
    }
    const fresh = this.#fields(element(this.#form.id, HTMLFormElement, page));
    this.#fields().forEach((field, index) => this.#adoptField(field, fresh[index]));
    document.title = page.title;
    this.#address = element("screen", HTMLElement, page).dataset.address ?? "";
    history.replaceState(null, "", this.#address);
    this.dispatchEvent(new CustomEvent("page", { detail: page }));
  }

  /**
   * A style changes other fields' defaults, and a pasted URL becomes a forge and a login.
   * @param {Field} field
   * @param {Field} fresh
   */
  #adoptField(field, fresh) {
    const [box, freshBox] = [field, fresh].map((each) => each.closest(".field"));
    const applies = !freshBox?.hasAttribute("hidden");
    box?.toggleAttribute("hidden", !applies);
    const beingTyped = this.#finished.has(field)
      ? this.#finished.get(field) !== field.value
      : field.type === "text" && field === document.activeElement;
    // The demo is on no forge, so the one that was chosen waits for a login.
    if (!applies || beingTyped || "unset" in fresh.dataset) return;
    if (field.value !== fresh.value) field.value = fresh.value;
    if (field instanceof HTMLInputElement && fresh instanceof HTMLInputElement) {
      field.checked = fresh.checked;
      field.placeholder = fresh.placeholder;
    }
    this.#finish(field);
  }

  /** @param {Map<string, string>} problems By the name of the field, or by "" for the whole form. */
  #showProblems(problems) {
    for (const field of this.#fields()) field.ariaInvalid = problems.has(field.name) ? "true" : null;
    for (const message of /** @type {NodeListOf<HTMLElement>} */ (this.#form.querySelectorAll("[data-problem]"))) {
      message.textContent = problems.get(message.dataset.problem ?? "") ?? "";
      if (!message.textContent) continue;
      message.closest("details")?.setAttribute("open", "");
      message.closest(".field")?.removeAttribute("hidden");
    }
    const beside = document.activeElement?.closest(".field")?.querySelector("[data-problem]:not(:empty)");
    beside?.scrollIntoView({ block: "nearest" });
  }
}

/**
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<{ page: Document, ok: boolean, passing: boolean }>} `passing` is a failure that will mend by itself.
 */
async function fetchPage(url, signal) {
  const parse = (/** @type {string} */ html) => new DOMParser().parseFromString(html, "text/html");
  try {
    const answer = await fetch(url, { signal });
    return { page: parse(await answer.text()), ok: answer.ok, passing: willPass(answer) };
  } catch {
    return { page: parse(""), ok: false, passing: true };
  }
}

/**
 * @param {Document} page An error page.
 * @returns {Map<string, string>}
 */
function problemsIn(page) {
  const causes = [.../** @type {NodeListOf<HTMLElement>} */ (page.querySelectorAll("[data-field]"))];
  if (causes.length === 0) return new Map([["", "No answer from the server."]]);
  return new Map(causes.map(({ dataset }) => [dataset.field ?? "", dataset.message ?? ""]));
}

/**
 * The element itself stays, so that a click which also leaves a field is not lost.
 * @param {Element} part
 * @param {Element} fresh
 */
function update(part, fresh) {
  for (const { name, value } of fresh.attributes) if (part.getAttribute(name) !== value) part.setAttribute(name, value);
  if (part.innerHTML !== fresh.innerHTML) part.replaceChildren(...fresh.childNodes);
}
