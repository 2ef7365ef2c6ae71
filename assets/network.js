// Fetching a GIF's frames, noticing a server that has gone silent, and trying again.

import { cutIntoFrames } from "./gif.js";

/** Longer than the server waits for a forge. */
const ANSWER_MS = 15_000;
/** How much later than it is due a frame may be. */
const SLACK_MS = 4000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 6000;

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * @param {Response} answer
 * @returns {boolean} Whether it is a failure that passes within moments: ours, or a proxy's while we restart.
 */
export function willPass(answer) {
  const code = answer.headers.get("x-quadlife-error");
  return code ? ["fetching", "restarting"].includes(code) : answer.status >= 500;
}

/**
 * The frames of a GIF as they arrive. The connection closes when the caller stops asking, or aborts.
 * @param {string} url
 * @param {AbortSignal} signal
 * @param {{ round: number, generation: number, longestFrameMs: number }} [stream] Where an endless GIF is to start, and its pace.
 * @returns {AsyncGenerator<import("./gif.js").Frame>}
 */
export async function* fetchFrames(url, signal, stream) {
  signal.throwIfAborted();
  const connection = new AbortController();
  const close = () => connection.abort();
  /**
   * @template T
   * @param {number} ms
   * @param {Promise<T>} promise
   * @returns {Promise<T>}
   */
  const within = (ms, promise) => {
    const timer = setTimeout(close, ms);
    return promise.finally(() => clearTimeout(timer));
  };

  // With this Accept, WebKit too gets a plain GIF and not multipart.
  const headers = new Headers({ accept: "image/gif" });
  if (stream) headers.set("x-quadlife-resume", `${stream.round} ${stream.generation}`);
  signal.addEventListener("abort", close);
  try {
    const cache = stream ? "no-store" : "default";
    const answer = await within(ANSWER_MS, fetch(url, { headers, cache, signal: connection.signal }));
    if (!answer.ok || !answer.body) throw new Error(`the server answered ${answer.status}`);
    const reader = answer.body.getReader();
    const silenceMs = stream ? stream.longestFrameMs + SLACK_MS : ANSWER_MS;
    yield* cutIntoFrames(async () => {
      const { value } = await within(silenceMs, reader.read());
      if (!value) throw new Error("the GIF was cut short");
      return value;
    });
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}

/**
 * Runs a task until it succeeds or is aborted, with growing pauses. Their
 * length is partly random, so that a restarted server's viewers do not all return at once.
 * @param {() => Promise<void>} task
 * @param {AbortSignal} signal
 * @param {() => void} [onFailure]
 * @returns {Promise<void>}
 */
export async function keepTrying(task, signal, onFailure) {
  let pauseMs = FIRST_RETRY_MS;
  while (!signal.aborted) {
    const started = performance.now();
    try {
      return await task();
    } catch {
      if (!signal.aborted) onFailure?.();
    }
    const ranWell = performance.now() - started > ANSWER_MS;
    pauseMs = ranWell ? FIRST_RETRY_MS : Math.min(1.5 * pauseMs, LONGEST_RETRY_MS);
    await sleep(pauseMs * (0.5 + Math.random()));
  }
}
