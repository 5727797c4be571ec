// The list of games, or of boards. Only the rows in sight exist, so it is as quick with 10,000 as with ten.

import * as api from "./api.js";
import { complain, copy, counted, find, make, part } from "./dom.js";
import { matching, place } from "./search.js";

const ROW = 40;
/** Pages with no game that are shown. */
const LEFTOVERS = 500;
const filter = find("filter", HTMLInputElement);
const byBoard = find("by-board", HTMLInputElement);
const scroller = part("scroller");

/** @type {Listing} */
export let listing = { folder: "", changes: -1, games: [], boards: [], leftovers: [], warnings: [], languages: [] };
/** What was last on show, in its order. @type {Entry[]} */
let shown = [];
let current = 0;

/** @type {(game: Listed) => number} */
const urgency = (game) => (game.checked ? -1 : game.doubts + 3 * game.warnings.length + (game.plies ? 0 : 1000));

/** The games that need attention come first. @type {() => Promise<void>} */
export async function refresh() {
  listing = await api.listing();
  listing.games.sort((a, b) => urgency(b) - urgency(a));
}

/** @type {() => Entry[]} */
function boards() {
  const games = new Map(listing.games.map((game) => [game.id, game]));
  const none = { id: "", names: [], plies: 0, doubts: 0, warnings: [], checked: false };
  return listing.boards.map((board) => {
    const tags = {
      Round: board.round,
      Board: board.board,
      White: board.white,
      Black: board.black,
      Result: board.result,
    };
    return { ...(games.get(board.game ?? "") ?? none), tags, board };
  });
}

/** @type {() => Entry[]} */
const results = () => matching(byBoard.checked && listing.boards.length ? boards() : listing.games, filter.value);

/** The unchecked game after this one, among those that the list showed. @type {(id: string) => Listed | undefined} */
export function after(id) {
  const order = shown.some((game) => game.id === id) ? shown : results();
  const at = order.findIndex((game) => game.id === id);
  const open = new Set(listing.games.filter((game) => !game.checked).map((game) => game.id));
  return [...order.slice(at + 1), ...order.slice(0, Math.max(at, 0))].find((game) => open.has(game.id));
}

/** @type {(id: string, checked: boolean) => void} */
export const mark = (id, checked) =>
  void Object.assign(listing.games.find((game) => game.id === id) ?? {}, { checked });

/** @type {(board: Board) => HTMLElement} */
function boardStatus({ status, copies, remarks }) {
  const className = { checked: "good", "to check": "", "not played": "" }[status] ?? "doubt";
  return make("span", { className, title: remarks.join("\n") }, status + (copies === 1 ? ", one copy" : ""));
}

/** @type {(game: Entry) => HTMLElement} */
function status(game) {
  if (game.board) return boardStatus(game.board);
  if (game.checked && !game.warnings.length) return make("span", { className: "good" }, "✓ checked");
  const warnings = game.warnings.length ? `⚠ ${game.warnings.length}` : "";
  const todo = game.plies
    ? [game.doubts ? `? ${counted(game.doubts, "doubt")}` : "", warnings].join(" ").trim()
    : "⚠ nothing read";
  return make(
    "span",
    { className: todo ? "doubt" : "", title: game.warnings.map(({ text }) => text).join("\n") },
    todo || "no doubts",
  );
}

/** @type {() => void} */
function drawRows() {
  const first = Math.max(0, Math.floor(scroller.scrollTop / ROW) - 5);
  const rows = shown.slice(first, first + Math.ceil(innerHeight / ROW) + 10).map((game, offset) => {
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
  if (!page) return make("li", {}, `${name}: ${cause}`);
  const toggle = button(removed ? "Restore" : "Remove", () => api.mark(page, !removed).then(freshen));
  const open = removed ? "" : button("Open as a game", () => api.start(page).then((id) => (location.hash = id)));
  return make("li", {}, `${name}: ${cause} `, open, " ", toggle);
}

/** Shows what other tabs and programs have changed, and stays on the same game. @type {() => Promise<void>} */
export async function freshen() {
  if (part("list").hidden || document.hidden || (await api.changes()) === listing.changes) return;
  await refresh();
  if (!part("list").hidden) draw(current ? shown[current]?.id : "");
}

/** @type {(id?: string) => void} */
export function draw(id) {
  shown = results();
  current = id
    ? Math.max(
        0,
        shown.findIndex((game) => game.id === id),
      )
    : 0;
  const { games, leftovers, folder } = listing;
  part("title").textContent = folder.replace(/^.*[\\/]/, "");
  part("totals").textContent =
    `${games.filter((game) => game.checked).length} of ${counted(games.length, "game")} checked`;
  part("empty").hidden = games.length + shown.length > 0;
  part("rows").style.height = `${shown.length * ROW}px`;
  part("damage").replaceChildren(...listing.warnings.map(({ text }) => make("li", {}, text)));
  const items = leftovers.slice(0, LEFTOVERS).map(item);
  part("round").hidden = !listing.boards.length;
  part("leftovers").replaceChildren(
    make("summary", {}, `${counted(leftovers.length, "page")} with no game`),
    make("ul", {}, ...items),
  );
  Object.assign(part("leftovers"), {
    hidden: !items.length,
    open: (!games.length && items.length > 0) || part("leftovers").hasAttribute("open"),
  });
  drawRows();
}

/** Whether the key meant something here. @type {(event: KeyboardEvent) => boolean} */
export function press({ key, target }) {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[key];
  if (step) {
    current = Math.max(0, Math.min(shown.length - 1, current + step));
    scroller.scrollTop = Math.min(
      current * ROW,
      Math.max(scroller.scrollTop, (current + 1) * ROW - scroller.clientHeight),
    );
    drawRows();
  } else if (key === "Enter" && (target === filter || target === document.body)) {
    location.hash = shown[current]?.id ?? "";
  } else if (key === "/" && target !== filter) {
    filter.focus();
  } else return false;
  return true;
}

filter.oninput = () => draw();
byBoard.onchange = () => {
  byBoard.blur();
  draw();
};
scroller.onscroll = drawRows;
part("copy-all").onclick = () => api.allPgn().then(copy).catch(complain);
