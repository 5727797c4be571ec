// The browser's copy of the workspace, which all tabs share. What it does not take stays here, and is tried again.

/** Apps under different paths of one host keep apart. */
export const NAME = `scoresheet ${new URL("../..", import.meta.url).pathname}`;
const FULL =
  "This browser's storage is full, so the latest changes will be lost. Save the workspace, and free some space.";
const REFUSED =
  "This browser refuses to store anything, so the games will be lost when the page closes. Download them, or save the workspace.";

/** @type {IDBDatabase | undefined} */
let database;
/** The number of the last write that is known here. */
let serial = 0;
/** @type {Map<string, Item>} */
const unsaved = new Map();
/** Why the games are not stored, if they are not. */
export let trouble = "";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const answer = (request) =>
  new Promise((done, fail) => {
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
  });

/** @type {(error: unknown) => void} */
function note(error) {
  trouble = error instanceof DOMException && error.name === "QuotaExceededError" ? FULL : REFUSED;
}

/** @type {() => Promise<IDBDatabase>} */
async function opened() {
  if (database) return database;
  const request = indexedDB.open(NAME);
  request.onupgradeneeded = () =>
    request.result.createObjectStore("items", { keyPath: "path" }).createIndex("serial", "serial");
  const own = (database = await answer(request));
  // Safari closes the connection of a page in the background.
  own.onclose = () => (database = undefined);
  own.onversionchange = () => {
    own.close();
    postMessage({ erased: true });
  };
  return own;
}

/** What has been stored since the last look. @type {() => Promise<Item[]>} */
export async function pull() {
  try {
    const index = (await opened()).transaction("items").objectStore("items").index("serial");
    /** @type {(Item & {serial: number})[]} */
    const items = await answer(index.getAll(IDBKeyRange.lowerBound(serial, true)));
    serial = items.at(-1)?.serial ?? serial;
    for (const { path } of items) unsaved.delete(path);
    return items;
  } catch (error) {
    note(error);
    return [];
  }
}

/** @type {(item: Item) => void} */
export const put = (item) => void unsaved.set(item.path, item);

/** Stores all that was put, in one step. @type {() => Promise<void>} */
export async function push() {
  if (!unsaved.size) return;
  try {
    const transaction = (await opened()).transaction("items", "readwrite", { durability: "strict" });
    for (const item of unsaved.values()) transaction.objectStore("items").put({ ...item, serial: serial + 1 });
    await new Promise((done, fail) => {
      transaction.oncomplete = done;
      transaction.onabort = () => fail(transaction.error);
    });
    [serial, trouble] = [serial + 1, ""];
    unsaved.clear();
  } catch (error) {
    note(error);
  }
}

/** Runs some work while no other tab does. A page with no HTTPS, or no right to storage, has no locks. @type {<T>(work: () => Promise<T>) => Promise<T>} */
export async function alone(work) {
  const hasLocks = await navigator.locks?.query().catch(() => undefined);
  return hasLocks ? navigator.locks.request(NAME, work) : work();
}

/** @type {() => Promise<void>} */
export async function erase() {
  database?.close();
  if (database) await answer(indexedDB.deleteDatabase(NAME));
  postMessage({ erased: true });
}
