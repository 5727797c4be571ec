// Everything that the page asks of the server.

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The program is not running, so this was not done. Start `scoresheet review` again.");
  });
  if (!response.ok) throw new Error(await response.text(), { cause: response.status });
  return response;
}

/** @type {(path: string, body: object) => Promise<Response>} */
const post = (path, body) =>
  ask(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** @type {() => Promise<Listing>} */
export const listing = async () => (await ask("api/games")).json();

/** @type {(id: string) => Promise<Game>} */
export const game = async (id) => (await ask(`api/games/${encodeURIComponent(id)}`)).json();

/** @type {(game: Game, edit: Edit) => Promise<Game>} */
export const change = async ({ id, revision }, edit) => (await post(`api/games/${id}`, { revision, edit })).json();

/** @type {(game: Game) => Promise<unknown>} */
export const removeGame = ({ id, revision }) => post(`api/games/${id}`, { revision, edit: { do: "remove" } });

/** Takes out a page that has no game, or restores a page with its game. @type {(page: object, removed: boolean) => Promise<unknown>} */
export const mark = (page, removed) => post("api/removed", [page, removed]);

/** A number that grows whenever the list may have changed. @type {() => Promise<number>} */
export const changes = async () => (await ask("api/changes")).json();

/** Whether a change was refused because the game had moved on. @type {(error: unknown) => boolean} */
export const isConflict = (error) => error instanceof Error && error.cause === 409;

/** Makes a game of a page that has none. @type {(page: object) => Promise<string>} */
export const start = async (page) => (await post("api/games", page)).json();

/** @type {(name: string) => Promise<[string, string][][]>} */
export const pairings = async (name) => (await ask(`api/pairings/${name}`)).json();

/** @type {() => Promise<string>} */
export const allPgn = async () => (await ask("games.pgn")).text();

/** `UPLOAD_BYTES` in `limits.rs`. The server would hang up on more, with no word that the page could show. */
const UPLOAD_MB = 256;

/** @type {(file: File) => Promise<void>} */
export async function upload(file) {
  if (file.size > UPLOAD_MB << 20)
    throw new Error(`${file.name}: larger than ${UPLOAD_MB} MB; use \`scoresheet batch\` for it`);
  await ask(`api/uploads?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
}

/** Reads what was uploaded, and names its games. @type {() => Promise<string[]>} */
export const readUploads = async () => (await post("api/read", {})).json();

/** @type {() => Promise<Progress>} */
export const progress = async () => (await ask("api/read")).json();

/** Starts loading the pictures of a game that is likely to be opened next. @type {(listed: Listed | undefined) => void} */
export function preload(listed) {
  if (listed)
    game(listed.id).then(
      ({ pages }) => pages.forEach(picture),
      () => undefined,
    );
}

/** @type {Map<string, HTMLImageElement>} */
const pictures = new Map();

/** A page's picture, which may still be loading; the document gets a `picture` event when that ends. @type {(page: Page) => HTMLImageElement} */
export function picture(page) {
  const src = `api/pages/${page.id.content}/${page.id.index}`;
  const known = pictures.get(src);
  if (known) return known;
  const image = Object.assign(new Image(), { src });
  image.onload = image.onerror = () => document.dispatchEvent(new Event("picture"));
  for (const old of [...pictures.keys()].slice(0, -48)) pictures.delete(old);
  pictures.set(src, image);
  return image;
}
