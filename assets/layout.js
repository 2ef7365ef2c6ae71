// What the style sheet cannot do by itself: the miniature, a hint to swipe, full screen,
// and room for what stays in view.

import { element } from "./dom.js";

/**
 * A small copy of the whole picture, for when the picture cannot stay in view above the form.
 * @param {import("./player.js").Player} player
 */
export function miniature(player) {
  const canvas = element("miniature", HTMLCanvasElement);

  function copy() {
    const game = document.getElementById("game");
    if (!canvas.offsetWidth || !(game instanceof HTMLCanvasElement)) return;
    const zoom = Math.min(1, (canvas.offsetWidth * devicePixelRatio) / game.width);
    const [width, height] = [game.width, game.height].map((side) => Math.round(side * zoom));
    Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    if (context) context.imageSmoothingQuality = "high";
    context?.drawImage(game, 0, 0, width, height);
  }

  player.addEventListener("change", copy);
  addEventListener("resize", copy);
}

/**
 * Says so while the picture is wider than its box. A phone shows no scroll bar.
 * @param {import("./player.js").Player} player
 */
export function panningHint(player) {
  const [pan, hint] = [element("pan", HTMLElement), element("swipe", HTMLElement)];
  const update = () => (hint.hidden = pan.scrollLeft > 0 || pan.scrollWidth <= pan.clientWidth + 1);
  player.addEventListener("change", update);
  pan.addEventListener("scroll", update);
  addEventListener("resize", update);
}

/** The player fills the window, and the window the screen. An iPhone allows only the first. */
export function fullScreen() {
  const [player, button] = [element("player", HTMLElement), element("full", HTMLElement)];

  /** @param {boolean} isFull */
  function fill(isFull) {
    player.classList.toggle("full", isFull);
    button.ariaPressed = String(isFull);
    if (isFull) document.documentElement.requestFullscreen?.().catch(() => undefined);
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  button.onclick = () => fill(!player.classList.contains("full"));
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || fill(false));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && fill(false));
}

/** Tells the style sheet how much of the window's top and bottom is taken, so that nothing scrolls to beneath it. */
export function stickyHeights() {
  const [bar, ...tops] = ["bar", "stage", "glance"].map((id) => element(id, HTMLElement));
  const observer = new ResizeObserver(() => {
    const top = tops.find((part) => getComputedStyle(part).position === "sticky");
    document.documentElement.style.setProperty("--top-height", `${top?.offsetHeight ?? 0}px`);
    document.documentElement.style.setProperty("--bar-height", `${bar.offsetHeight}px`);
  });
  for (const part of [bar, ...tops]) observer.observe(part);
}
