// The buttons, the population curves, the scrubber and the readout. They show the player's frame.

import { element } from "./dom.js";

/** @typedef {import("./player.js").Player} Player */

const SVG = "http://www.w3.org/2000/svg";

/** @param {Player} player */
export function pauseButton(player) {
  const toggle = element("toggle", HTMLButtonElement);
  const update = () => {
    const label = player.paused ? "Play" : "Pause";
    if (toggle.textContent !== label) toggle.textContent = label;
  };
  toggle.onclick = () => player.toggle();
  toggle.hidden = false;
  player.addEventListener("change", update);
  update();
}

/** @param {Player} player */
export function transport(player) {
  const scrubber = element("scrubber", HTMLInputElement);
  const views = /** @type {const} */ ([
    ["live", element("live", HTMLElement)],
    ["readme", element("preview", HTMLElement)],
  ]);
  /** @type {number[][]} The live cells of each generation of this round. */
  let counts = [];
  /** @type {Player["recording"]} The recording that `counts` is a copy of, if any. */
  let copied;

  /** @returns {boolean} Whether the counts have changed. */
  function updateCounts() {
    const { recording, frame, diverged } = player;
    if (!recording) return false;
    if (!diverged) {
      if (copied === recording) return false;
      counts = recording.frames.map(({ alive }) => alive);
      copied = recording;
    } else if (frame?.generation !== undefined && frame.generation < recording.frames.length) {
      // What is still to come is unknown, so the curve grows as the round plays.
      if (copied) counts = counts.slice(0, frame.generation);
      counts[frame.generation] = frame.alive;
      copied = undefined;
    }
    return true;
  }

  function update() {
    for (const [view, button] of views) button.setAttribute("aria-pressed", String(view === player.view));
    if (updateCounts()) {
      const last = (player.recording?.frames.length ?? 1) - 1;
      if (scrubber.max !== String(last)) Object.assign(scrubber, { max: last, value: player.generation });
      drawCurves(counts, last, player.sources.colours);
    }
    if (!player.frame) return;
    writeReadout(player, player.frame);
    scrubber.setAttribute("aria-valuetext", element("readout", HTMLElement).textContent ?? "");
    // The thumb stays with the hand or the key that is moving it, until the picture has caught up.
    if (!player.paused) scrubber.valueAsNumber = player.generation;
  }

  scrubber.oninput = () => player.seek(scrubber.valueAsNumber);
  element("back", HTMLElement).onclick = () => player.seek(player.generation - 1);
  element("forward", HTMLElement).onclick = () => player.seek(player.generation + 1);
  for (const [view, button] of views) button.onclick = () => player.show(view);
  player.addEventListener("change", update);
  player.addEventListener("seek", () => (scrubber.valueAsNumber = player.generation));
  update();
}

/**
 * @param {Player} player
 * @param {import("./gif.js").Frame} frame
 */
function writeReadout({ settings, sources }, { generation, alive }) {
  const scores = settings.contestants.map((name, index) => {
    const score = document.createElement("span");
    score.textContent = ` ${name} ${alive[index] ?? 0}`;
    score.style.setProperty("--colour", sources.colours[index]);
    return score;
  });
  const text = scores.length ? `Generation ${generation}` : `Generation ${generation}, ${alive[0]} alive`;
  element("readout", HTMLElement).replaceChildren(text, ...scores);
}

/**
 * One curve for each contestant, in a box of 100 by 100.
 * @param {number[][]} counts
 * @param {number} last The generation at the right edge.
 * @param {string[]} colours
 */
function drawCurves(counts, last, colours) {
  const peak = Math.max(1, ...counts.flat());
  const curves = (counts[0] ?? []).flatMap((_, contestant) => {
    const x = (/** @type {number} */ generation) => (100 * generation) / Math.max(last, 1);
    const points = counts.map((alive, generation) => `${x(generation)},${98 - (94 * alive[contestant]) / peak}`).join(" ");
    const [area, line] = [document.createElementNS(SVG, "polygon"), document.createElementNS(SVG, "polyline")];
    area.setAttribute("points", `0,100 ${points} ${x(counts.length - 1)},100`);
    line.setAttribute("points", points);
    area.style.color = line.style.color = colours[contestant] ?? "";
    return [area, line];
  });
  element("curves", SVGSVGElement).replaceChildren(...curves);
}
