// The image on the page: showing a file, or opening and closing a stream.

/** The test by which the server chooses multipart. */
const IS_WEBKIT = navigator.userAgent.includes("AppleWebKit") && !navigator.userAgent.includes("Chrome/");
/** Browsers close a stream only if its `src` stays away for a moment. */
const CLOSING_MS = 50;

export class Screen {
  /** @type {HTMLImageElement} */
  #image;
  /** @type {(() => void) | undefined} Closes the open stream. */
  #close;
  #closedAt = -Infinity;
  #pending = 0;

  /** @param {HTMLImageElement} image */
  constructor(image) {
    this.#image = image;
    image.src = image.currentSrc || image.src;
    image.parentElement?.querySelectorAll("source").forEach((source) => source.remove());
  }

  /** @param {string} url */
  show(url) {
    this.#whenClosed(() => {
      if (this.#image.getAttribute("src") !== url) this.#image.src = url;
    });
  }

  /**
   * @param {string} url
   * @param {number} quietMs How long a picture may stand still before its stream counts as lost.
   * @param {() => void} onEnd
   */
  stream(url, quietMs, onEnd) {
    this.#whenClosed(() => {
      this.#close = IS_WEBKIT ? this.#streamInFrame(url, quietMs, onEnd) : this.#streamInPlace(url, onEnd);
    });
  }

  /** @param {() => void} next */
  #whenClosed(next) {
    clearTimeout(this.#pending);
    if (this.#close) {
      this.#close();
      this.#close = undefined;
      this.#closedAt = performance.now();
    }
    const wait = this.#closedAt + CLOSING_MS - performance.now();
    if (wait > 0) this.#pending = setTimeout(next, wait);
    else next();
  }

  /**
   * A stream that ends fires `load`, and one that is cut fires `error`.
   * @param {string} url
   * @param {() => void} onEnd
   * @returns {() => void}
   */
  #streamInPlace(url, onEnd) {
    const image = this.#image;
    image.src = url;
    image.onload = image.onerror = () => image.complete && onEnd();
    return () => {
      image.onload = image.onerror = null;
      image.removeAttribute("src");
    };
  }

  /**
   * WebKit lets go of a stream only when its frame is removed, and does not
   * say when one ends. So the stream lies over the image, and is watched.
   * @param {string} url
   * @param {number} quietMs
   * @param {() => void} onEnd
   * @returns {() => void}
   */
  #streamInFrame(url, quietMs, onEnd) {
    const frame = document.createElement("iframe");
    frame.title = this.#image.alt;
    frame.tabIndex = -1;
    this.#image.after(frame);
    const inner = frame.contentDocument ?? document;
    inner.documentElement.style.cssText = "color-scheme: light dark; overflow: hidden";
    const image = inner.body.appendChild(inner.createElement("img"));
    image.style.cssText = "position: absolute; inset: 0; width: 100%; height: 100%";
    image.alt = "";
    image.onload = () => (this.#image.style.visibility = "hidden");
    image.onerror = onEnd;
    image.src = new URL(url, location.href).href;

    let [seen, changedAt] = ["", performance.now()];
    const watch = setInterval(() => {
      const picture = thumbnail(image);
      if (picture !== seen) [seen, changedAt] = [picture, performance.now()];
      else if (performance.now() - changedAt > quietMs) onEnd();
    }, 700);
    return () => {
      clearInterval(watch);
      frame.remove();
      this.#image.style.visibility = "";
    };
  }
}

/**
 * @param {HTMLImageElement} image
 * @returns {string}
 */
function thumbnail(image) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 120, height: 18 });
  if (image.naturalWidth) canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}
