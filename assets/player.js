// Plays the server's GIFs on a canvas. The server plays the game, and says in
// each frame which generation it is, so all that the page shows comes from one frame.

import { element, prefersDark, prefersStill, scheme } from "./dom.js";
import { fetchFrames, keepTrying, sleep } from "./network.js";
import { Picture, Recording } from "./picture.js";

/**
 * `live` is the endless GIF, and `readme` the finite image that a snippet gives.
 * @typedef {"live" | "readme"} View
 *
 * @typedef {object} Sources What a light or a dark reader is shown.
 * @property {string} stream The endless GIF.
 * @property {string | null} round Its first round as a finite GIF, on a page that can step through it.
 * @property {string} readme
 * @property {string} backdrop The colour around the picture.
 * @property {string[]} colours The contestants'.
 *
 * @typedef {object} Settings As the server writes them into the page.
 * @property {Sources} light
 * @property {Sources} dark
 * @property {string[]} contestants
 * @property {number} readableWidth The CSS pixels across that its labels need.
 * @property {number} longestFrameMs
 * @property {boolean} finite Whether the address asks for the finite image.
 * @property {number | null} still The generation of a PNG.
 */

/** Fires `change` when its state or its frame has changed, and `seek` when the reader has stopped on a generation. */
export class Player extends EventTarget {
  settings = readSettings(document);
  /** @type {View} */
  view = "live";
  paused = prefersStill.matches;
  /** @type {import("./gif.js").Frame | undefined} The one on screen. */
  frame;
  /** @type {Recording | undefined} This view's finite GIF, once it has arrived. */
  recording;
  /** Whether this round has left the recording, as a lively game's later rounds do. */
  diverged = false;
  /** Where playing goes on from, or where a seek is heading. */
  generation = 0;

  #round = 0;
  #canvas = document.createElement("canvas");
  /** Whether the picture on screen is from other sources, or of another generation, than is wanted. */
  #outdated = true;
  #seeking = false;
  #playing = new AbortController();
  #loading = new AbortController();
  /** @type {Promise<unknown>} The latest attempt to load the recording. */
  #loaded = Promise.resolve();

  constructor() {
    super();
    // A hidden tab gives up its stream.
    document.addEventListener("visibilitychange", () => this.#resume());
    scheme.addEventListener("change", () => this.#load());
    this.configure(document);
  }

  /** @returns {Sources} */
  get sources() {
    return prefersDark.matches ? this.settings.dark : this.settings.light;
  }

  /**
   * Takes over the settings of a freshly fetched page.
   * @param {Document} page
   */
  configure(page) {
    const wasStill = this.settings.still !== null;
    this.settings = readSettings(page);
    const { finite, still } = this.settings;
    if (finite) this.view = "readme";
    if (still !== null) this.paused = true;
    else if (wasStill) this.paused = prefersStill.matches;
    this.#round = 0;
    this.generation = still ?? (this.paused ? this.generation : 0);
    this.#load();
  }

  /**
   * Plays a view. Pressing Live after Pause goes on from there, and a change of view starts over.
   * @param {View} view
   */
  show(view) {
    const still = view === "readme" ? this.settings.still : null;
    this.paused = still !== null;
    if (view === this.view && still === null) return this.#resume();
    this.view = view;
    this.#round = 0;
    this.generation = still ?? 0;
    this.#load();
  }

  toggle() {
    this.paused = !this.paused;
    this.#resume();
    if (this.paused) this.dispatchEvent(new Event("seek"));
  }

  /** @param {number} generation */
  seek(generation) {
    this.generation = Math.max(generation, 0);
    this.paused = this.#outdated = true;
    // A drag asks faster than pictures are made, so the seek under way is left to finish.
    if (!this.#seeking) this.#resume();
  }

  /** Starts on new sources. The old picture stays until the first new one is ready. */
  #load() {
    this.#loading.abort();
    const { signal } = (this.#loading = new AbortController());
    const url = this.view === "live" ? this.sources.round : this.sources.readme;
    this.recording = undefined;
    this.diverged = false;
    this.#outdated = true;
    const load = async () => {
      const recording = url ? await Recording.of(fetchFrames(url, signal)) : undefined;
      signal.throwIfAborted();
      this.recording = recording;
      this.dispatchEvent(new Event("change"));
    };
    keepTrying(() => (this.#loaded = load()), signal);
    this.#resume();
  }

  /** Ends what was going on, and does what the state now asks for. */
  #resume() {
    this.#playing.abort();
    const { signal } = (this.#playing = new AbortController());
    this.#seeking = false;
    note("");
    this.dispatchEvent(new Event("change"));
    if (document.hidden) return;
    const task = () => {
      if (this.paused) return this.#showStill(signal);
      return this.view === "live" ? this.#playStream(signal) : this.#playRecording(signal);
    };
    keepTrying(task, signal, () => note("No answer from the server. Trying again…"));
  }

  /** @param {AbortSignal} signal */
  async #playStream(signal) {
    const picture = new Picture();
    let first = true;
    let finite = false;
    for await (const frame of this.#stream(this.generation, signal)) {
      await picture.draw(frame);
      signal.throwIfAborted();
      if (frame.generation === undefined) continue;
      if (frame.generation === 0 && !first) this.#round += 1;
      first = false;
      this.#present(picture);
      // The server paces a stream. Past its limit of viewers it sends the finite GIF, with real delays.
      finite = frame.delayMs >= 100;
      if (finite) note("The server is full, so this is a recording.");
      await sleep(frame.delayMs);
    }
    if (!finite) throw new Error("the stream has ended");
    signal.throwIfAborted();
    this.generation = 0;
    this.#resume();
  }

  /** @param {AbortSignal} signal */
  async #playRecording(signal) {
    await this.#loaded;
    const recording = /** @type {Recording} */ (this.recording);
    let generation = Math.min(this.generation, recording.frames.length - 1);
    let picture = await recording.pictureAt(generation);
    for (;;) {
      signal.throwIfAborted();
      this.#present(picture);
      const shown = sleep(recording.frames[generation].delayMs);
      generation = (generation + 1) % recording.frames.length;
      if (generation === 0) picture = new Picture();
      await picture.draw(recording.frames[generation]);
      await shown;
    }
  }

  /** @param {AbortSignal} signal */
  async #showStill(signal) {
    if (!this.#outdated) return;
    this.#seeking = true;
    while (this.#outdated) {
      const wanted = this.generation;
      const picture = await this.#pictureAt(wanted, signal);
      signal.throwIfAborted();
      const latest = this.generation;
      this.#present(picture);
      if (latest !== wanted) [this.generation, this.#outdated] = [latest, true];
    }
    this.#seeking = false;
    this.dispatchEvent(new Event("seek"));
  }

  /**
   * From the recording if that has it, or else the first frame of a stream that starts there.
   * @param {number} generation
   * @param {AbortSignal} signal
   * @returns {Promise<Picture>}
   */
  async #pictureAt(generation, signal) {
    const loops = this.view === "readme" && this.settings.still === null;
    await (loops ? this.#loaded : this.#loaded.catch(() => undefined));
    const last = (this.recording?.frames.length ?? 0) - 1;
    if (this.recording && (loops || (generation <= last && !this.diverged))) {
      this.#round = 0;
      return this.recording.pictureAt(Math.min(generation, last));
    }
    const picture = new Picture();
    for await (const frame of this.#stream(generation, signal)) {
      await picture.draw(frame);
      if (frame.generation !== undefined) break;
    }
    return picture;
  }

  /**
   * @param {number} generation
   * @param {AbortSignal} signal
   * @returns {ReturnType<typeof fetchFrames>}
   */
  #stream(generation, signal) {
    const { longestFrameMs } = this.settings;
    return fetchFrames(this.sources.stream, signal, { round: this.#round, generation, longestFrameMs });
  }

  /**
   * The one place where the screen changes.
   * @param {Picture} picture
   */
  #present(picture) {
    if (!this.#canvas.isConnected) this.#replaceImage();
    picture.copyTo(this.#canvas);
    document.body.style.setProperty("--backdrop", this.sources.backdrop);
    document.body.style.setProperty("--readable-width", `${this.settings.readableWidth}px`);
    this.frame = picture.frame;
    this.generation = this.frame?.generation ?? 0;
    this.#outdated = false;

    const recorded = this.recording?.frames[this.generation];
    if (this.generation === 0) this.diverged = false;
    if (recorded && String(recorded.alive) !== String(this.frame?.alive)) this.diverged = true;
    note("");
    this.dispatchEvent(new Event("change"));
  }

  #replaceImage() {
    const image = element("game", HTMLImageElement);
    this.#canvas.id = image.id;
    this.#canvas.setAttribute("role", "img");
    this.#canvas.setAttribute("aria-label", image.alt);
    image.closest("picture")?.replaceWith(this.#canvas);
  }
}

/**
 * @param {Document} page
 * @returns {Settings}
 */
function readSettings(page) {
  return JSON.parse(element("screen", HTMLElement, page).dataset.player ?? "");
}

/** @param {string} text What is wrong, or nothing. */
function note(text) {
  const note = element("note", HTMLElement);
  if (note.textContent !== text) note.textContent = text;
}
