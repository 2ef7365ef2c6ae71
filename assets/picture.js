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

/** A whole finite GIF, in which frame N is generation N. */
export class Recording {
  /** @type {Frame[]} */
  frames = [];
  /** @type {Picture[]} */
  #keyframes = [];

  /**
   * @param {AsyncIterable<Frame>} frames
   * @returns {Promise<Recording>}
   */
  static async of(frames) {
    const recording = new Recording();
    for await (const frame of frames) recording.frames.push(frame);
    return recording;
  }

  /**
   * @param {number} generation
   * @returns {Promise<Picture>}
   */
  async pictureAt(generation) {
    const nearest = Math.min(Math.floor(generation / KEYFRAME_INTERVAL), this.#keyframes.length - 1);
    const picture = nearest < 0 ? new Picture() : this.#keyframes[nearest].clone();
    const first = nearest < 0 ? 0 : nearest * KEYFRAME_INTERVAL + 1;
    for (let index = first; index <= generation; index += 1) {
      await picture.draw(this.frames[index]);
      if (index % KEYFRAME_INTERVAL === 0) this.#keyframes[index / KEYFRAME_INTERVAL] = picture.clone();
    }
    return picture;
  }
}
