// A small copy of the picture, for when it is too tall to stay in view above the form.

import { element } from "./dom.js";

/** @param {import("./player.js").Player} player */
export function miniature(player) {
  const canvas = element("miniature", HTMLCanvasElement);

  function copy() {
    const game = document.getElementById("game");
    if (canvas.hidden || !(game instanceof HTMLCanvasElement)) return;
    Object.assign(canvas, { width: game.width, height: game.height });
    canvas.style.background = player.sources.backdrop;
    canvas.getContext("2d")?.drawImage(game, 0, 0);
  }

  const observer = new IntersectionObserver((entries) => {
    canvas.hidden = entries[entries.length - 1].isIntersecting;
    copy();
  });
  observer.observe(element("screen", HTMLElement));
  player.addEventListener("change", copy);
}
