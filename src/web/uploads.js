// Dropped and chosen files. They are read beside the review, which goes on meanwhile.

import * as api from "./api.js";
import { busy, find, make, part, showProgress, tell } from "./dom.js";
import { say, told } from "./language.js";

/** Milliseconds between two looks at how far the reading is. */
const FRESH = 400;
const files = find("files", HTMLInputElement);

/** Does with the new pages what they were taken for, and names their game. @typedef {(pages: PageId[]) => Promise<string>} Purpose */
/** Gets the new games, and whether the one on show has asked for them. @type {(games: string[], isAsked: boolean) => Promise<unknown>} */
let onRead;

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

/** @type {(progress: Progress) => void} */
function showReading({ done, total, steps }) {
  if (total > 1) showProgress(say("Read {} of {} files", done, total), done / total);
  else if (steps[1] > 1)
    showProgress(say("Reading: step {} of {}", Math.min(steps[0] + 1, steps[1]), steps[1]), steps[0] / steps[1]);
  else showProgress(say("Reading…"));
}

/** @type {(purpose?: Purpose) => Promise<Found>} */
async function read(purpose) {
  let isReading = true;
  const look = () =>
    api.progress().then(
      (progress) => isReading && showReading(progress),
      () => undefined,
    );
  const timer = setInterval(look, FRESH);
  void look();
  try {
    const found = await api.readUploads();
    if (!purpose) await onRead(found.games, false);
    else if (found.pages.length) await onRead([await purpose(found.pages)], true);
    return found;
  } finally {
    isReading = false;
    clearInterval(timer);
    showProgress("");
  }
}

/** Each file comes after its path. @type {(given: [string, File][], purpose?: Purpose) => Promise<void>} */
export async function send(given, purpose) {
  /** @type {string[]} */
  const failures = [];
  given.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  part("refused").replaceChildren();
  for (const [index, [, file]] of given.entries()) {
    showProgress(say("Copied {} of {} file|Copied {} of {} files", index, given.length), index / given.length);
    await api.upload(file).catch((/** @type {Error} */ error) => failures.push(told(error.message)));
  }
  const { games, faults } = await read(purpose);
  const advice =
    !games.length && faults.length ? [say("Get the whole sheet into the picture, flat, sharp and well lit.")] : [];
  const texts = faults.map(([name, fault]) => `${name.replace(/^uploads\/\d+-/, "")}: ${told(fault)}`);
  part("refused").replaceChildren(...[...failures, ...texts, ...advice].map((text) => make("li", {}, text)));
  if (failures.length)
    tell(failures.length > 1 ? say("{} files were refused.", failures.length) : failures[0], "error");
  else if (advice.length) tell(`${texts[0]}\n${advice[0]}`, "error");
  else if (part("game").hidden || games.length !== 1)
    tell(games.length ? say("{} game read|{} games read", games.length) : say("Read, with no new game"));
}

/** @type {(list: Iterable<File>) => [string, File][]} */
const named = (list) => [...list].map((file) => [file.name, file]);

/** Asks for files, or for a photo from the camera. @type {(source: "files" | "camera" | "either", purpose?: Purpose) => void} */
export function choose(source, purpose) {
  [files.multiple, files.accept] = [source === "files", source === "files" ? "" : "image/*"];
  if (source === "camera") files.setAttribute("capture", "environment");
  else files.removeAttribute("capture");
  files.onchange = () => {
    const chosen = named(files.files ?? []);
    files.value = "";
    if (chosen.length) void busy(send(chosen, purpose));
  };
  files.click();
}

/** Takes files from now on, and goes on with those that wait. @type {(listener: typeof onRead) => void} */
export function listen(listener) {
  onRead = listener;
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
  for (const [id, source] of /** @type {const} */ ([
    ["add", "files"],
    ["camera", "camera"],
  ]))
    part(id).onclick = () => {
      part(id).blur();
      choose(source);
    };
  void busy(api.progress().then(({ total }) => (total ? read() : undefined)));
}
