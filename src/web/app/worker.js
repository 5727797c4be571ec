// Runs the program. Each question is answered from what all tabs have stored, and its changes are stored first.

import init, { App, Shelf } from "./core.js";
import * as storage from "./storage.js";

const HOME = new URL("..", import.meta.url);
const PHOTOS = "photos/";
/** How often reading the same pages may end with no answer, by a crash or a reload. */
const TRIES = 3;

/** @type {Map<string, Uint8Array<ArrayBuffer>>} */
const parts = new Map();
/** @type {Map<string, Blob>} */
const photos = new Map();
/** @type {Blob[]} */
let download = [];
let attempt = { work: "", tries: 0 };
let panic = "";

/** What `src/app/host.rs` calls. */
const host = {
  now: Date.now,
  model: (/** @type {string} */ name) => parts.get(`models/${name}`),
  has: (/** @type {string} */ content) => photos.has(content),
  /** @type {(content: string) => Uint8Array | undefined} */
  photo(content) {
    const photo = photos.get(content);
    try {
      return photo && new Uint8Array(new FileReaderSync().readAsArrayBuffer(photo));
    } catch {
      // The browser has cleared it away, which the program tells by the file's name.
      return undefined;
    }
  },
  /** @type {(content: string, bytes: Uint8Array<ArrayBuffer>) => void} */
  keep(content, bytes) {
    photos.set(content, new Blob([bytes]));
    storage.put({ path: PHOTOS + content, value: photos.get(content) });
  },
  /** @type {(path: string, value?: Uint8Array) => void} */
  changed: (path, value) => storage.put({ path, value }),
  download: (/** @type {Uint8Array<ArrayBuffer>} */ bytes) => download.push(new Blob([bytes])),
  /** @type {(message: string, isConflict: boolean) => Failure} */
  failure: (message, isConflict) => ({ message, isConflict }),
  panicked: (/** @type {string} */ message) => (panic = message),
};
Object.assign(globalThis, { host });

/** Fetches the program and its models, and leaves them in the cache that `offline.js` serves from. @type {() => Promise<void>} */
async function fetchParts() {
  /** @type {Record<string, number>} */
  const sizes = await (await fetch(new URL("files.json", HOME))).json();
  const paths = Object.keys(sizes).filter((path) => /^models\/|\.wasm$/.test(path));
  const total = paths.reduce((sum, path) => sum + sizes[path], 1);
  const cache = await (async () => caches.open(HOME.href))().catch(() => undefined);
  let loaded = 0;
  /** @type {(path: string) => Promise<void>} */
  const get = async (path) => {
    const [url, counter] = [
      new URL(path, HOME),
      new TransformStream({
        transform(chunk, out) {
          postMessage({ loaded: (loaded += chunk.length) / total });
          out.enqueue(chunk);
        },
      }),
    ];
    const response = await fetch(url);
    const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
    if (bytes.byteLength !== sizes[path]) throw new Error(`${path} is incomplete`);
    parts.set(path, new Uint8Array(bytes));
    if (!(await cache?.match(url))) await cache?.put(url, new Response(bytes)).catch(() => undefined);
  };
  await Promise.all(paths.map(get));
  await init({ module_or_path: parts.get("app/core_bg.wasm") ?? "" });
  postMessage({ loaded: 1 });
}

const ready = fetchParts().then(() => new Shelf());
/** @type {App | undefined} */
let opened;

/** @type {(app: App, work: "scan" | "assemble", pages: PageId[]) => Promise<void>} */
async function read(app, work, pages) {
  const name = JSON.stringify([work, pages]);
  attempt = { work: name, tries: attempt.work === name ? attempt.tries + 1 : 1 };
  storage.put({ path: "attempt", value: attempt });
  await storage.push();
  const cause =
    attempt.tries > TRIES ? "the app stopped while reading it; it may be too large for this device" : undefined;
  if (cause || work === "scan") for (const page of pages) app.scan(JSON.stringify(page), cause);
  else app.assemble();
}

/** @type {(app: App, question: Question) => Promise<unknown>} */
async function answer(app, question) {
  switch (question.ask) {
    case "call":
      return app.call(JSON.stringify(question.call));
    case "add": {
      const { name } = question.file;
      const bytes = await question.file.arrayBuffer().catch((/** @type {Error} */ error) => {
        throw host.failure(`${name}: ${error.message}`, false);
      });
      return app.add(name, new Uint8Array(bytes));
    }
    case "waiting":
      return JSON.parse(app.waiting());
    case "scan":
    case "assemble":
      return read(app, question.ask, question.pages);
    case "save":
      download = [];
      app.save();
      return new Blob(download.splice(0));
    case "erase":
      return storage.erase();
  }
}

/** @type {(shelf: Shelf, question: Question) => Promise<Answer>} */
async function handle(shelf, question) {
  for (const { path, value } of await storage.pull()) {
    if (value instanceof Blob) photos.set(path.slice(PHOTOS.length), value);
    else if (value && "tries" in value) attempt = value;
    else shelf.load(path, value);
  }
  /** @type {{value?: unknown, failure?: Failure}} */
  let outcome;
  try {
    opened ??= new App(shelf);
    parts.clear();
    outcome = { value: await answer(opened, question) };
  } catch (failure) {
    // The program's own failures are no `Error`s. After any other, its memory cannot be trusted.
    if (failure instanceof Error) throw failure;
    outcome = { failure: /** @type {Failure} */ (failure) };
  }
  shelf.tell();
  await storage.push();
  return { ...outcome, trouble: storage.trouble };
}

onmessage = async (/** @type {MessageEvent<Question>} */ { data }) => {
  const shelf = await ready.catch(() => undefined);
  if (!shelf) return postMessage({ stopped: "The reader could not be loaded. Go online, and reload the page." });
  postMessage(await storage.alone(() => handle(shelf, data)).catch((error) => ({ stopped: panic || String(error) })));
};
