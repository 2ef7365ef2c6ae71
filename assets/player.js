// Chooses what the screen shows, and keeps the timeline in step with it.
// The server plays the game: this only asks it for streams, files and stills.

import { element, forScheme, prefersStill, scheme } from "./dom.js";
import { Screen } from "./screen.js";

/**
 * `live` is the stream and `preview` the file that a README gets. The other two show a PNG per generation.
 * @typedef {"live" | "preview" | "paused" | "stepping"} Mode
 */

const MOST_GENERATIONS = 1000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;

export class Player {
  #root = element("screen", HTMLElement);
  #image = element("game", HTMLImageElement);
  #screen = new Screen(this.#image);
  #toggle = element("toggle", HTMLButtonElement);
  #hasTimeline = document.getElementById("transport") !== null;
  /** @type {Mode} */
  #mode = "paused";
  /** @type {number[]} */
  #populations = [];
  #generation = 0;
  /** When generation 0 began, or would have. */
  #startedAt = 0;
  #retryMs = FIRST_RETRY_MS;
  #retry = 0;
  /** Counts changes of what is shown, so that a late answer can tell that it is out of date. */
  #turn = 0;

  constructor() {
    this.#toggle.hidden = false;
    this.#toggle.onclick = () => this.#enter(this.#mode !== "paused" ? "paused" : this.#hasTimeline ? "stepping" : "live");
    document.addEventListener("visibilitychange", () => this.#mode === "live" && this.#enter("live"));
    scheme.addEventListener("change", () => this.#enter(this.#mode));
    if (this.#hasTimeline) this.#wireTimeline();
    const finite = this.#root.dataset.finite === "true" || !this.#url("").pathname.endsWith(".gif");
    this.#enter(prefersStill.matches ? "paused" : finite ? "preview" : "live");
  }

  /**
   * Takes over the settings of a freshly fetched page.
   * @param {Document} page
   */
  configure(page) {
    Object.assign(this.#root.dataset, element("screen", HTMLElement, page).dataset);
    for (const side of ["width", "height"]) {
      this.#image.setAttribute(side, element("game", HTMLImageElement, page).getAttribute(side) ?? "");
    }
    this.#enter(this.#mode === "paused" && !this.#url("").pathname.endsWith(".png") ? "paused" : "preview");
    this.#loadCurve();
  }

  #wireTimeline() {
    const scrubber = element("scrubber", HTMLInputElement);
    /** @param {number} generation */
    const pauseAt = (generation) => {
      this.#generation = Math.max(0, Math.min(generation, this.#populations.length - 1));
      this.#enter("paused");
    };
    scrubber.oninput = () => pauseAt(scrubber.valueAsNumber);
    element("back", HTMLElement).onclick = () => pauseAt(this.#generation - 1);
    element("forward", HTMLElement).onclick = () => pauseAt(this.#generation + 1);
    element("live", HTMLElement).onclick = () => this.#enter("live");
    element("preview", HTMLElement).onclick = () => this.#enter("preview");
    setInterval(() => this.#tick(), 50);
    this.#loadCurve();
  }

  /**
   * The previewed image's URL, or with "Still" its PNG's.
   * @param {"" | "Still"} kind
   * @returns {URL}
   */
  #url(kind) {
    return new URL(forScheme(this.#root, kind), location.href);
  }

  /**
   * The same game in another format, with parameters of our choosing.
   * @param {string} extension
   * @param {Record<string, string | number>} parameters
   * @returns {string}
   */
  #variant(extension, parameters) {
    const query = this.#url("Still").searchParams;
    for (const name of ["frames", "seed", "generation"]) query.delete(name);
    for (const [name, value] of Object.entries(parameters)) query.set(name, String(value));
    return `${this.#root.dataset.path}.${extension}?${query}`;
  }

  get #delay() {
    return Number(this.#root.dataset.delay);
  }

  /** How much longer than a generation the graph itself stays. */
  get #graphPause() {
    return Math.max(1000 - this.#delay, 0);
  }

  /** @param {Mode} mode */
  #enter(mode) {
    clearTimeout(this.#retry);
    this.#turn += 1;
    this.#mode = mode;
    this.#root.style.background = forScheme(this.#root, "Backdrop");
    this.#toggle.textContent = mode === "paused" ? "Play" : "Pause";
    if (mode === "live" || mode === "preview") this.#generation = 0;
    this.#startedAt = performance.now() - (this.#generation && this.#graphPause + this.#generation * this.#delay);
    if (mode === "preview") this.#screen.show(forScheme(this.#root));
    else if (mode === "live" && !document.hidden) this.#connect();
    else this.#showStill();
    if (this.#hasTimeline) {
      for (const id of ["live", "preview"]) element(id, HTMLElement).setAttribute("aria-pressed", String(mode === id));
      this.#tick();
    }
  }

  #showStill() {
    this.#screen.show(this.#variant("png", { generation: this.#generation }));
  }

  #connect() {
    const connectedAt = performance.now();
    // With replay, no picture stands for more than six generations.
    const quietMs = (this.#root.dataset.replay === "true" ? 8 : 600) * Math.max(this.#delay, 1000);
    // A URL of its own, or the browser would show the ended stream from its cache.
    const url = this.#variant("gif", { camo: "false", t: Date.now() });
    this.#screen.stream(url, quietMs, () => {
      if (performance.now() - connectedAt > 5000) this.#retryMs = FIRST_RETRY_MS;
      this.#screen.show(forScheme(this.#root));
      this.#startedAt = performance.now();
      this.#reconnect(url);
    });
  }

  /**
   * Lets the finite image play until the server is up and has room for a stream.
   * @param {string} url
   */
  #reconnect(url) {
    const turn = this.#turn;
    this.#retry = setTimeout(async () => {
      const answer = await fetch(url, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
      if (turn !== this.#turn) return;
      if (answer?.ok && !answer.headers.has("etag")) this.#enter("live");
      else this.#reconnect(url);
    }, this.#retryMs * (1 + Math.random()));
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
  }

  async #loadCurve() {
    const page = this.#root.dataset.page;
    const answer = await fetch(this.#variant("json", { frames: MOST_GENERATIONS })).catch(() => undefined);
    /** @type {number[]} */
    const populations = answer?.ok ? (await answer.json()).populations : [];
    if (page !== this.#root.dataset.page) return;
    this.#populations = populations;
    const peak = Math.max(1, ...populations);
    const points = populations.map((alive, i) => `${(100 * i) / Math.max(populations.length - 1, 1)} ${98 - (94 * alive) / peak}`);
    element("curve", SVGPathElement).setAttribute("d", points.length ? `M-1 110L${points.join("L")}L101 110` : "");
    element("scrubber", HTMLInputElement).max = String(Math.max(populations.length - 1, 0));
  }

  /** An image does not tell which frame it shows, so this follows it by the clock. */
  #tick() {
    const before = this.#generation;
    const preview = this.#url("");
    if (this.#mode === "preview" && preview.pathname.endsWith(".png")) {
      this.#generation = Number(preview.searchParams.get("generation"));
    } else if (this.#mode !== "paused" && this.#populations.length) {
      const length = Math.min(this.#populations.length, this.#mode === "preview" ? Number(this.#root.dataset.frames) : Infinity);
      const elapsed = (performance.now() - this.#startedAt) % (this.#graphPause + length * this.#delay);
      this.#generation = Math.max(0, Math.floor((elapsed - this.#graphPause) / this.#delay));
      if (this.#mode === "stepping" && this.#generation !== before && !document.hidden) this.#showStill();
    }
    const alive = this.#populations[this.#generation];
    const text = `Generation ${this.#generation}${alive === undefined ? "" : `, ${alive} alive`}`;
    const [readout, scrubber] = [element("readout", HTMLElement), element("scrubber", HTMLInputElement)];
    if (readout.textContent !== text) {
      readout.textContent = text;
      scrubber.valueAsNumber = this.#generation;
      scrubber.setAttribute("aria-valuetext", text);
    }
  }
}
