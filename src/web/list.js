// The list of games, or of boards. Only the rows near those in sight are fetched, so its length costs nothing.

import * as api from "./api.js";
import { busy, complain, copy, find, make, part, save } from "./dom.js";
import { say, told } from "./language.js";
import { place } from "./search.js";

const ROW = 44;
/** Rows that are fetched before the first in sight. */
const BEFORE = 60;
const filter = find("filter", HTMLInputElement);
const byBoard = find("by-board", HTMLInputElement);
const scroller = part("scroller");

/** @type {Listing} */
export let listing = {
  ...{ folder: "", changes: -1, rows: [], from: 0, found: 0, games: 0, checked: 0, hasBoards: false },
  ...{ leftovers: [], leftOver: 0, warnings: [], languages: [] },
};
let current = 0;
/** The request that was made last, whose answer alone counts. @type {Promise<unknown>} */
let latest = Promise.resolve();

/** @type {(more?: Query) => Promise<void>} */
export async function refresh(more) {
  const from = Math.max(0, Math.floor(scroller.scrollTop / ROW) - BEFORE);
  const asked = (latest = api.listing({ search: filter.value, byBoard: byBoard.checked, from, ...more }));
  const answer = await asked;
  if (asked === latest) listing = answer;
}

/** The unchecked game after this one, in the order that the list had. @type {(id: string) => Promise<Listed | undefined>} */
export async function after(id) {
  /** @type {(rows: Listed[]) => Listed | undefined} */
  const open = (rows) => rows.find((game) => game.id && game.id !== id && !game.checked);
  const at = listing.rows.findIndex((game) => game.id === id);
  const next = at < 0 ? undefined : open(listing.rows.slice(at + 1));
  if (!next && (at < 0 || listing.rows.length < listing.found)) await refresh({ from: 0, onlyUnchecked: true });
  return next ?? open(listing.rows);
}

/** @type {(id: string, checked: boolean) => void} */
export const mark = (id, checked) => void Object.assign(listing.rows.find((game) => game.id === id) ?? {}, { checked });

/** @type {(board: Board) => HTMLElement} */
function boardStatus({ status, copies, remarks }) {
  const className = { checked: "good", "to check": "", "not played": "" }[status] ?? "doubt";
  return make(
    "span",
    { className, title: remarks.join("\n") },
    copies === 1 ? say("{}, one copy", told(status)) : told(status),
  );
}

/** @type {(game: Listed) => HTMLElement} */
function status(game) {
  if (game.board) return boardStatus(game.board);
  if (game.checked && !game.warnings.length) return make("span", { className: "good" }, `✓ ${say("checked")}`);
  const warnings = game.warnings.length ? `⚠ ${game.warnings.length}` : "";
  const todo = game.plies
    ? [game.doubts ? `? ${say("{} doubt|{} doubts", game.doubts)}` : "", warnings].join(" ").trim()
    : `⚠ ${say("nothing read")}`;
  return make(
    "span",
    { className: todo ? "doubt" : "", title: game.warnings.map(({ text }) => told(text)).join("\n") },
    todo || say("no doubts"),
  );
}

/** @type {() => void} */
function drawRows() {
  const top = Math.floor(scroller.scrollTop / ROW);
  const first = Math.max(listing.from, top - 5);
  const near = listing.rows.slice(first - listing.from).slice(0, Math.ceil(innerHeight / ROW) + 10);
  const rows = near.map((game, offset) => {
    const { White, Black, Result } = game.tags;
    const pages = game.names.length > 1 ? ` +${game.names.length - 1}` : "";
    const texts = [place(game.tags), White ?? "?", Black ?? "?", Result?.replaceAll("1/2", "½") ?? "*"];
    const cells = [...texts, String(Math.ceil(game.plies / 2)), (game.names[0] ?? "").replace(/^.*\//, "") + pages].map(
      (text) => make("span", {}, text),
    );
    const row = make(
      "a",
      { ...(game.id && { href: `#${game.id}` }), className: first + offset === current ? "row current" : "row" },
      status(game),
      ...cells,
    );
    row.classList.toggle("nameless", texts[1] === "?");
    row.style.top = `${(first + offset) * ROW}px`;
    return row;
  });
  part("rows").replaceChildren(...rows);
}

/** @type {(leftover: Leftover) => HTMLElement} */
function item({ name, cause, page, removed }) {
  /** @type {(text: string, action: () => Promise<unknown>) => HTMLElement} */
  const button = (text, action) => make("button", { onclick: () => action().catch(complain) }, text);
  if (!page) return make("li", {}, `${name}: ${told(cause)}`);
  const toggle = button(removed ? say("Restore") : say("Remove"), () => api.mark(page, !removed).then(freshen));
  const open = removed ? "" : button(say("Open as a game"), () => api.start(page).then((id) => (location.hash = id)));
  return make("li", {}, `${name}: ${told(cause)} `, open, " ", toggle);
}

/** Shows what other tabs and programs have changed, and stays on the same game. @type {() => Promise<void>} */
export async function freshen() {
  if (part("list").hidden || document.hidden || (await api.changes()) === listing.changes) return;
  const id = current ? chosen()?.id : "";
  await refresh();
  if (!part("list").hidden) draw(id);
}

/** @type {() => Listed | undefined} */
const chosen = () => listing.rows[current - listing.from];

/** @type {(id?: string) => void} */
export function draw(id) {
  const { rows, from, found, games, checked, leftovers, leftOver, folder } = listing;
  current =
    from +
    Math.max(
      0,
      rows.findIndex((game) => id && game.id === id),
    );
  part("title").textContent = folder.replace(/^.*[\\/]/, "");
  part("totals").textContent = say("{} of {} game checked|{} of {} games checked", checked, games);
  part("list").classList.toggle("bare", !games && !listing.hasBoards);
  part("rows").style.height = `${found * ROW}px`;
  part("damage").replaceChildren(...listing.warnings.map(({ text }) => make("li", {}, text)));
  const items = leftovers.map(item);
  part("round").hidden = !listing.hasBoards;
  part("leftovers").replaceChildren(
    make("summary", {}, say("{} page with no game|{} pages with no game", leftOver)),
    make("ul", {}, ...items),
  );
  Object.assign(part("leftovers"), {
    hidden: !items.length,
    open: (!games && items.length > 0) || part("leftovers").hasAttribute("open"),
  });
  drawRows();
}

/** Whether the key meant something here. @type {(event: KeyboardEvent) => boolean} */
export function press({ key, target }) {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[key];
  if (step) {
    current = Math.max(0, Math.min(listing.found - 1, current + step));
    scroller.scrollTop = Math.min(
      current * ROW,
      Math.max(scroller.scrollTop, (current + 1) * ROW - scroller.clientHeight),
    );
    drawRows();
  } else if (key === "Enter" && (target === filter || target === document.body)) {
    void busy(searched.then(() => (location.hash = chosen()?.id ?? "")));
  } else if (key === "/" && target !== filter) {
    filter.focus();
  } else return false;
  return true;
}

let searched = Promise.resolve();
filter.oninput = () => {
  scroller.scrollTop = 0;
  part("rows").replaceChildren();
  searched = busy(refresh().then(() => draw()));
};
byBoard.onchange = () => {
  byBoard.blur();
  filter.dispatchEvent(new Event("input"));
};
scroller.onscroll = () => {
  const [top, { from, rows, found }] = [scroller.scrollTop / ROW, listing];
  drawRows();
  if (top < from || Math.min(found, top + innerHeight / ROW) > from + rows.length) refresh().then(drawRows, complain);
};
part("copy-all").onclick = () => api.allPgn().then(copy).catch(complain);
part("download-all").onclick = () =>
  api.allPgn().then((pgn) => save(new File([pgn], "games.pgn", { type: "application/x-chess-pgn" })), complain);
