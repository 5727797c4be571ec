// Everything that the page asks of the program.

import { say } from "./language.js";
import { link } from "./link.js";

/** @type {(query: Query) => Promise<Listing>} */
export const listing = (query) => link.call({ call: "list", ...query });

/** @type {(id: string) => Promise<Game>} */
export const game = (id) => link.call({ call: "game", id });

/** @type {(game: Game, change: Edit) => Promise<Game>} */
export const change = ({ id, revision }, change) => link.call({ call: "change", id, revision, change });

/** @type {(game: Game, ply: number, san: string) => Promise<unknown>} */
export const foresee = ({ id }, ply, san) => link.call({ call: "foresee", id, ply, san });

/** @type {(game: Game) => Promise<unknown>} */
export const removeGame = ({ id, revision }) => link.call({ call: "change", id, revision, change: { do: "remove" } });

/** Takes out a page that has no game, or restores a page with its game. @type {(page: PageId, removed: boolean) => Promise<unknown>} */
export const mark = (page, removed) => link.call({ call: "remove", page, removed });

/** A number that grows whenever the list may have changed. @type {() => Promise<number>} */
export const changes = () => link.call({ call: "changes" });

/** Whether a change was refused because the game had moved on. @type {(error: unknown) => boolean} */
export const isConflict = (error) => error instanceof Error && error.cause === "conflict";

/** Makes a game of a page that has none. @type {(page: PageId) => Promise<string>} */
export const start = (page) => link.call({ call: "start", page });

/** Adds a page to the game of another, and names that game. @type {(to: PageId, page: PageId, copy: boolean) => Promise<string>} */
export const attach = (to, page, copy) => link.call({ call: "attach", to, page, copy });

/** @type {(name: string) => Promise<[string, string][][]>} */
export const pairings = (name) => link.call({ call: "pairings", name });

/** @type {() => Promise<string>} */
export const allPgn = () => link.call({ call: "pgn" });

/** `UPLOAD_BYTES` in `limits.rs`. The server would hang up on more, with no word that the page could show. */
const UPLOAD_MB = 256;

/** @type {(file: File) => Promise<void>} */
export async function upload(file) {
  if (file.size > UPLOAD_MB << 20)
    throw new Error(`${file.name}: ${say("larger than {} MB; use `scoresheet batch` for it", UPLOAD_MB)}`);
  await link.upload(file);
}

export const { read: readUploads, progress } = link;

/** Starts loading the pictures of a game that is likely to be opened next. @type {(listed: Promise<Listed | undefined>) => void} */
export const preload = (listed) =>
  void listed.then(async (next) => next?.id && (await game(next.id)).pages.forEach(picture)).catch(() => undefined);

/** @type {Map<string, HTMLImageElement>} */
const pictures = new Map();

/** A page's picture, which may still be loading; the document gets a `picture` event when that ends. @type {(page: Page) => HTMLImageElement} */
export function picture({ id }) {
  const key = JSON.stringify(id);
  const known = pictures.get(key);
  if (known) return known;
  const image = new Image();
  /** @type {(state: string) => () => void} */
  const ended = (state) => () => {
    image.dataset.state = state;
    URL.revokeObjectURL(image.src);
    document.dispatchEvent(new Event("picture"));
  };
  [image.onload, image.onerror] = [ended("loaded"), ended("missing")];
  link.picture(id).then((src) => (image.src = src), ended("missing"));
  for (const old of [...pictures.keys()].slice(0, -48)) pictures.delete(old);
  pictures.set(key, image);
  return image;
}
