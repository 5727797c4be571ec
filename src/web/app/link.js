// The way to the program, which runs in a worker. `../build` puts this in the place of `../link.js`.

import { part, showProgress } from "../dom.js";
import { say, told } from "../language.js";

/** @type {Worker | undefined} */
let worker;
/** The worker is asked one thing at a time, so that one which has failed takes no other question with it. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @type {(question: Question) => Promise<unknown>} */
const send = (question) =>
  new Promise((done, fail) => {
    const own = (worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    /** @type {(message: string) => void} */
    const stop = (message) => {
      own.terminate();
      worker = undefined;
      showProgress("");
      fail(new Error(message, { cause: "stopped" }));
    };
    own.onerror = () => stop(say("The reader could not be loaded. Go online, and reload the page."));
    own.onmessage = (/** @type {MessageEvent<Answer>} */ { data }) => {
      if ("loaded" in data) return showProgress(data.loaded < 1 ? say("Loading the reader…") : "", data.loaded);
      if ("erased" in data) return location.replace(location.pathname);
      if ("stopped" in data) return stop(data.stopped);
      [part("trouble").hidden, part("trouble").textContent] = [!data.trouble, told(data.trouble)];
      if (data.failure) fail(new Error(data.failure.message, { cause: data.failure.isConflict && "conflict" }));
      else done(data.value);
    };
    own.postMessage(question);
  });

/** @type {<T>(question: Question) => Promise<T>} */
export function ask(question) {
  const answer = queue.then(() => send(question));
  queue = answer.catch(() => undefined);
  return /** @type {Promise<never>} */ (answer);
}

/** The contents of the files that were given since the last reading ended. @type {Set<string>} */
const given = new Set();
/** @type {Progress | undefined} */
let progress;
/** @type {Promise<unknown>} */
let reading = Promise.resolve();

/** Reads a page or sorts some at a time, and the user's calls come in between. @type {() => Promise<Found>} */
async function readAll() {
  try {
    for (let done = 0, stops = 0; ; done++) {
      /** @type {Waiting[]} */
      const waiting = await ask({ ask: "waiting" });
      if (!waiting.length) return await link.call({ call: "found", contents: [...given] });
      for (const { page } of waiting) given.add(page.content);
      const unscanned = waiting.filter(({ scanned }) => !scanned);
      const files = new Set(unscanned.map(({ page }) => page.content)).size;
      progress = { done: given.size - files, total: given.size, steps: [done, done + unscanned.length + 1] };
      // Each sorting goes through the whole pile, so they grow apart.
      const isSorting = !unscanned.length || waiting.length - unscanned.length >= Math.max(2, done / 4);
      const pages = (isSorting ? waiting.filter(({ scanned }) => scanned) : [unscanned[0]]).map(({ page }) => page);
      // The worker gives up on pages that have stopped it too often.
      await ask({ ask: isSorting ? "assemble" : "scan", pages }).then(
        () => (stops = 0),
        (/** @type {Error} */ error) => (error.cause === "stopped" && ++stops < 5 ? undefined : Promise.reject(error)),
      );
    }
  } finally {
    given.clear();
    progress = undefined;
  }
}

/** @type {Link} */
export const link = {
  foreseen: 1,
  call: async (call) => JSON.parse(await ask({ ask: "call", call })),
  async picture(page) {
    /** @type {Uint8Array<ArrayBuffer>} */
    const bytes = await ask({ ask: "call", call: { call: "picture", page } });
    return URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
  },
  async upload(file) {
    /** @type {string | undefined} */
    const content = await ask({ ask: "add", file });
    if (content) given.add(content);
    void navigator.storage?.persist?.().catch(() => undefined);
  },
  read: () => /** @type {Promise<Found>} */ (reading = reading.catch(() => undefined).then(readAll)),
  async progress() {
    /** @type {Waiting[]} */
    const waiting = progress ? [] : await ask({ ask: "waiting" });
    return progress ?? { done: 0, total: new Set(waiting.map(({ page }) => page.content)).size, steps: [0, 0] };
  },
};
