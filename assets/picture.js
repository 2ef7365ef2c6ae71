// Frames become pictures. A frame holds only what changed, so each is drawn over those before it.

/** @typedef {import("./gif.js").Frame} Frame */

/** A seek draws at most this many frames, once the recording has been passed through. */
const KEYFRAME_INTERVAL = 24;

/** A picture off screen, and the frame that it shows. */
export class Picture {
  canvas = document.createElement("canvas");
  /** @type {Frame | undefined} */
  frame;

  /** @param {Frame} frame */
  async draw(frame) {
    const bitmap = await createImageBitmap(new Blob(frame.gif, { type: "image/gif" }));
    const context = this.canvas.getContext("2d");
    if (!this.frame) Object.assign(this.canvas, frame.canvas);
    if (this.frame?.erased) {
      const { left, top, width, height } = this.frame.area;
      context?.clearRect(left, top, width, height);
    }
    context?.drawImage(bitmap, frame.area.left, frame.area.top);
    bitmap.close();
    this.frame = frame;
  }

  /** @param {HTMLCanvasElement} target */
  copyTo(target) {
    const { width, height } = this.canvas;
    if (target.width !== width || target.height !== height) Object.assign(target, { width, height });
    const context = target.getContext("2d");
    context?.clearRect(0, 0, width, height);
    context?.drawImage(this.canvas, 0, 0);
  }

  /** @returns {Picture} */
  clone() {
    const clone = new Picture();
    this.copyTo(clone.canvas);
    clone.frame = this.frame;
    return clone;
  }
}

/** A round from its start, in which frame N is generation N. */
export class Recording {
  /** @type {Frame[]} */
  frames = [];
  /** Whether it reaches the end of its round. */
  isWhole = false;
  /** @type {Picture[]} */
  #keyframes = [];

  /**
   * @param {AsyncIterable<Frame>} frames
   * @param {number} asked How many were asked for.
   * @returns {Promise<Recording>}
   */
  static async of(frames, asked) {
    const recording = new Recording();
    for await (const frame of frames) recording.frames.push(frame);
    recording.isWhole = recording.frames.length < asked;
    return recording;
  }

  /**
   * Draws each generation from this one on, or else the last.
   * @param {number} generation
   * @returns {AsyncGenerator<Picture>}
   */
  async *from(generation) {
    const wanted = Math.min(generation, this.frames.length - 1);
    const nearest = Math.min(Math.floor(wanted / KEYFRAME_INTERVAL), this.#keyframes.length - 1);
    const picture = nearest < 0 ? new Picture() : this.#keyframes[nearest].clone();
    for (let index = Math.max(nearest, 0) * KEYFRAME_INTERVAL; index < this.frames.length; index += 1) {
      if (picture.frame !== this.frames[index]) await picture.draw(this.frames[index]);
      // Only a seek leaves keyframes, so that a loop that just plays needs no memory for them.
      if (index <= wanted && index % KEYFRAME_INTERVAL === 0) this.#keyframes[index / KEYFRAME_INTERVAL] ??= picture.clone();
      if (index >= wanted) yield picture;
    }
  }
}
