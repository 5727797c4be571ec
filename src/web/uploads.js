// Dropped and chosen files. They are read beside the review, which goes on meanwhile.

import * as api from "./api.js";
import { busy, counted, find, make, part, tell } from "./dom.js";

/** Milliseconds between two looks at how far the reading is. */
const FRESH = 400;
const files = find("files", HTMLInputElement);
const bar = find("bar", HTMLProgressElement);

/** The files in dropped folders too, but for hidden ones. @type {(entry: FileSystemEntry) => Promise<[string, File][]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    return [[entry.fullPath, file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {[string, File][]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!some.length) return found;
    for (const inner of some.filter(({ name }) => !name.startsWith("."))) found.push(...(await filesIn(inner)));
  }
}

/** @type {(text: string, share: number) => void} */
function show(text, share) {
  [part("progress").hidden, part("progress-text").textContent, bar.value] = [!text, text, share];
}

/** @type {(progress: Progress) => void} */
function showReading({ done, total, steps }) {
  if (total > 1) show(`Read ${done} of ${total} files`, done / total);
  else if (steps[1] > 1) show(`Reading: ${steps[0]} of ${steps[1]}`, steps[0] / steps[1]);
  else show("Reading…", 0);
}

/** @type {(onRead: (games: string[]) => Promise<unknown>) => Promise<string[]>} */
async function read(onRead) {
  let isReading = true;
  const look = () =>
    api.progress().then(
      (progress) => isReading && showReading(progress),
      () => undefined,
    );
  const timer = setInterval(look, FRESH);
  void look();
  try {
    const games = await api.readUploads();
    await onRead(games);
    return games;
  } finally {
    isReading = false;
    clearInterval(timer);
    show("", 0);
  }
}

/** Takes files from now on, and goes on with those that wait. `onRead` gets the new games. @type {(onRead: (games: string[]) => Promise<unknown>) => void} */
export function listen(onRead) {
  /** Each file comes after its path. @type {(given: [string, File][]) => Promise<void>} */
  async function send(given) {
    /** @type {string[]} */
    const failures = [];
    given.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    part("refused").replaceChildren();
    for (const [index, [, file]] of given.entries()) {
      show(`Copied ${index} of ${counted(given.length, "file")}`, index / given.length);
      await api.upload(file).catch((/** @type {Error} */ error) => failures.push(error.message));
    }
    const games = await read(onRead);
    part("refused").replaceChildren(...failures.map((text) => make("li", {}, text)));
    if (failures.length) tell(failures.length > 1 ? `${failures.length} files were refused.` : failures[0], "error");
    else tell(games.length ? `${counted(games.length, "game")} read` : "Read, with no new game");
  }
  /** @type {(list: Iterable<File>) => [string, File][]} */
  const named = (list) => [...list].map((file) => [file.name, file]);

  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : named(file ? [file] : []);
    });
    if (items.length) void busy(Promise.all(found).then((lists) => send(lists.flat())));
  });
  files.onchange = () => {
    const chosen = named(files.files ?? []);
    files.value = "";
    void busy(send(chosen));
  };
  part("add").onclick = () => {
    part("add").blur();
    files.click();
  };
  void busy(api.progress().then(({ total }) => (total ? read(onRead) : [])));
}
