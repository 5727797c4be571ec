// The list of games. Only the rows in sight exist, so it is as quick with 10,000 as with ten.

import * as api from "./api.js";
import { complain, copy, counted, find, make, part } from "./dom.js";

const ROW = 40;
/** Pages with no game that are shown. */
const LEFTOVERS = 500;
const filter = find("filter", HTMLInputElement);
const scroller = part("scroller");

/** @type {Listing} */
export let listing = { folder: "", games: [], leftovers: [], warnings: [], languages: [] };
/** @type {Listed[]} */
let shown = [];
let current = 0;

/** @type {(game: Listed) => number} */
const urgency = (game) => (game.checked ? -1 : game.doubts + 3 * game.warnings.length + (game.plies ? 0 : 1000));

/** The games that need attention come first. @type {() => Promise<void>} */
export async function refresh() {
  listing = await api.listing();
  listing.games.sort((a, b) => urgency(b) - urgency(a));
}

/** @type {(text: string) => Listed[]} */
export function matching(text) {
  const words = text.toLowerCase().split(" ").filter(Boolean);
  /** @type {(about: string) => boolean} */
  const hasAll = (about) => words.every((word) => about.includes(word));
  return listing.games.filter((game) => hasAll(`${game.name} ${Object.values(game.tags).join(" ")}`.toLowerCase()));
}

/** The unchecked game after this one, in the list's order. @type {(id: string) => Listed | undefined} */
export function after(id) {
  const at = listing.games.findIndex((game) => game.id === id);
  return [...listing.games.slice(at + 1), ...listing.games.slice(0, Math.max(at, 0))].find((game) => !game.checked);
}

/** @type {(game: Listed) => HTMLElement} */
function status(game) {
  if (game.checked) return make("span", { className: "good" }, "✓ checked");
  const warnings = game.warnings.length ? `⚠ ${game.warnings.length}` : "";
  const todo = game.plies
    ? [game.doubts ? `? ${counted(game.doubts, "doubt")}` : "", warnings].join(" ").trim()
    : "⚠ nothing read";
  return make("span", { className: todo ? "doubt" : "", title: game.warnings.map(({ text }) => text).join("\n") }, todo || "no doubts");
}

/** @type {() => void} */
function drawRows() {
  const first = Math.max(0, Math.floor(scroller.scrollTop / ROW) - 5);
  const rows = shown.slice(first, first + Math.ceil(innerHeight / ROW) + 10).map((game, offset) => {
    const { Round, Board, White, Black, Result } = game.tags;
    const pages = game.pages > 1 ? ` +${game.pages - 1}` : "";
    const texts = [
      [Round, Board].filter(Boolean).join("."),
      White ?? "?",
      Black ?? "?",
      Result?.replaceAll("1/2", "½") ?? "*",
    ];
    const cells = [...texts, String(Math.ceil(game.plies / 2)), game.name.replace(/^.*\//, "") + pages].map((text) =>
      make("span", {}, text),
    );
    const row = make(
      "a",
      { href: `#${game.id}`, className: first + offset === current ? "row current" : "row" },
      status(game),
      ...cells,
    );
    row.style.top = `${(first + offset) * ROW}px`;
    return row;
  });
  part("rows").replaceChildren(...rows);
}

/** @type {() => void} */
export function draw() {
  shown = matching(filter.value);
  current = 0;
  const { games, leftovers, folder } = listing;
  part("title").textContent = folder.replace(/^.*[\\/]/, "");
  part("totals").textContent =
    `${games.filter((game) => game.checked).length} of ${counted(games.length, "game")} checked`;
  part("empty").hidden = games.length > 0;
  part("rows").style.height = `${shown.length * ROW}px`;
  part("damage").replaceChildren(...listing.warnings.map(({ text }) => make("li", {}, text)));
  const items = leftovers.slice(0, LEFTOVERS).map(({ name, cause, page }) => {
    const onclick = () => page && api.start(page).then((id) => (location.hash = id), complain);
    return make("li", {}, `${name}: ${cause} `, page ? make("button", { onclick }, "Open as a game") : "");
  });
  part("leftovers").replaceChildren(
    make("summary", {}, `${counted(leftovers.length, "page")} with no game`),
    make("ul", {}, ...items),
  );
  Object.assign(part("leftovers"), { hidden: !items.length, open: !games.length });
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

filter.oninput = draw;
scroller.onscroll = drawRows;
part("copy-all").onclick = () => api.allPgn().then(copy).catch(complain);
