// What the style sheet cannot do by itself: the miniature, full screen, and room for what stays in view.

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
    Object.assign(canvas, { width: game.width, height: game.height });
    canvas.getContext("2d")?.drawImage(game, 0, 0);
  }

  player.addEventListener("change", copy);
  addEventListener("resize", copy);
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
