// One game under review: what each key and button does, and keeping all its views in step.

import * as api from "./api.js";
import * as board from "./board.js";
import * as details from "./details.js";
import { complain, copy, counted, find, make, part, tell } from "./dom.js";
import * as fields from "./fields.js";
import { drawCells, drawField, drawHeader } from "./ink.js";
import * as joining from "./joining.js";
import * as list from "./list.js";
import { RESULTS, drawChoices, drawList, isDoubt } from "./moves.js";
import { Sheet } from "./sheet.js";

/** @type {View} */
let view;
const typed = find("typed", HTMLInputElement);
const sheet = new Sheet(
  () => view,
  (cell) => later(() => pick(cell)),
);

let queue = Promise.resolve();
let waiting = 0;

/** Runs a step after all earlier ones, so that keys pressed ahead of the server are not lost. @type {(step: () => unknown) => Promise<void>} */
export function later(step) {
  document.body.ariaBusy = String(++waiting > 0);
  queue = queue
    .then(step)
    .catch(complain)
    .then(() => void (document.body.ariaBusy = String(--waiting > 0)));
  return queue;
}

/** @type {() => number[]} */
const doubts = () => view.game.reading.moves.flatMap((_, ply) => (isDoubt(view.game, ply) ? [ply] : []));
/** @type {() => number} */
const end = () => view.game.reading.moves.length;
/** @type {() => number} */
const left = () => doubts().length + fields.doubts(view).length;

/** @type {() => void} */
function draw() {
  const { game, ply } = view;
  const { White, Black } = game.reading.tags;
  const players = White === "?" && Black === "?" ? game.pages[0].name.replace(/^.*\//, "") : `${White} – ${Black}`;
  part("title").textContent = `${players} · ${game.checked ? "✓ checked" : `${counted(left(), "doubt")} left`}`;
  part("warnings").replaceChildren(
    ...game.warnings.filter(({ kind }) => !game.checked || kind === "result").map(({ text }) => make("li", {}, text)),
  );
  part("check").textContent = game.checked ? "Uncheck" : "Checked";
  typed.placeholder = view.inserting ? "type it, or play it" : ply < end() ? "or type the move" : "or add a move";
  const possible = {
    undo: game.canUndo,
    redo: game.canRedo,
    release: game.fixed.includes(ply),
    end: ply < end() || game.reading.unread.length > 0,
    split: game.pages.length > 1,
    "remove-page": game.pages.length > 1,
  };
  for (const [id, isPossible] of Object.entries(possible)) find(id, HTMLButtonElement).disabled = !isPossible;
  details.draw(game, (change) => later(() => (view.game.id === game.id ? edit(change) : api.change(game, change))));
  const field = fields.asked(view);
  [typed.hidden, fields.input.hidden] = [field !== undefined, true];
  if (field) fields.draw(field, (choice) => (choice ? later(() => choose(choice)) : submitField()));
  else drawChoices(view, (choice) => later(() => choose(choice)));
  drawList(view, (to) => later(() => go(to)));
  board.draw(view, (san) => later(() => play(san, false)));
  drawPictures();
}

/** @type {() => void} */
function drawPictures() {
  if (!view || part("game").hidden) return;
  drawHeader(view.game);
  const field = fields.asked(view);
  if (field) drawField(view.game, field);
  else drawCells(view);
  sheet.follow();
}

/** To a move, or to a field of the header. @type {(ply: number, tag?: string) => void} */
function go(ply, tag) {
  Object.assign(view, { ply: Math.max(0, Math.min(end(), ply)), tag, inserting: false });
  draw();
}

/** The next doubt, or else the first: a correction can raise one earlier in the game. The header's come last. @type {(after?: number) => void} */
function goOn(after = view.ply) {
  const ply = doubts().find((ply) => ply > after) ?? doubts()[0];
  go(ply ?? end(), ply === undefined ? fields.doubts(view)[0]?.tag : undefined);
}

/** Shows a change only once the server has stored it. @type {(change: Edit) => Promise<void>} */
async function edit(change) {
  const old = view.game;
  part("saved").textContent = "Saving…";
  try {
    view.game = await api.change(old, change);
    part("saved").textContent = "Saved";
    tell("");
  } catch (error) {
    part("saved").textContent = "Not saved";
    if (api.isConflict(error)) view.game = await api.game(old.id);
    throw error;
  } finally {
    const changed = view.game.reading.moves.flatMap((move, ply) =>
      move.san === old.reading.moves[ply]?.san ? [] : [ply],
    );
    if (changed.length || change.do !== "play") view.changed = new Set(changed);
    if (change.do === "play") view.changed.delete(change.ply);
    go(view.ply, fields.doubts(view).find(({ tag }) => tag === view.tag)?.tag);
  }
}

/** @type {(text: string, isTyped: boolean) => Promise<void>} */
async function play(text, isTyped) {
  const { ply, inserting } = view;
  const isAdding = ply === end();
  await edit({ do: "play", ply, text, typed: isTyped, inserted: inserting });
  if (isAdding && end() === ply + 1) go(end());
  else goOn();
}

/** A name that nobody can read is not set, so that pairings can still give it. @type {(tag: string, value: string) => Promise<void>} */
async function answer(tag, value) {
  if (value === "?") view.passed.add(tag);
  else await edit({ do: "tags", tags: { [tag]: value } });
  goOn();
}

/** What was typed goes to the field on show, even if keys that were pressed ahead go on from there. @type {() => void} */
function submitField() {
  const { name, value, defaultValue, hidden } = fields.input;
  fields.input.value = defaultValue;
  later(() => (hidden || value === defaultValue ? choose(0) : answer(name, value)));
}

/** @type {() => Promise<void>} */
async function nextGame() {
  const next = list.after(view.game.id);
  history.pushState(null, "", `#${next?.id ?? ""}`);
  if (next) await open(next.id);
  else dispatchEvent(new Event("hashchange"));
}

/** @type {(checked: boolean) => Promise<void>} */
async function check(checked) {
  if (checked !== view.game.checked) await edit({ do: "check", checked });
  list.mark(view.game.id, checked);
  if (checked) await nextGame();
}

/** 0 accepts what is shown. @type {(choice: number) => Promise<void>} */
async function choose(choice) {
  const move = view.game.reading.moves[view.ply];
  const field = fields.asked(view);
  if (view.inserting) return;
  if (field) {
    const chosen = [field.value, ...(field.tag === "Result" ? RESULTS : [])][choice];
    if (chosen) await answer(field.tag, chosen);
  } else if (move) {
    const chosen = [move, ...move.alternatives][choice];
    if (choice === 0 && (view.game.checked || view.game.fixed.includes(view.ply))) goOn();
    else if (chosen) await play(chosen.san, false);
  } else if (choice > 0) {
    if (RESULTS[choice - 1]) await edit({ do: "tags", tags: { Result: RESULTS[choice - 1] } });
  } else if (left()) goOn();
  else await check(true);
}

/** @type {(cell: number) => unknown} */
function pick(cell) {
  if (view.game.skipped.includes(cell)) return edit({ do: "skip", cell });
  const { moves, cells } = view.game.reading;
  const ply = moves.findIndex((move) =>
    move.cells.some((own) => own >= cell && cells[own].sheet === cells[cell].sheet),
  );
  return go(ply < 0 ? end() : ply);
}

/** @type {(kind: "undo" | "redo") => Promise<void>} */
async function travel(kind) {
  const old = view.game;
  if (!(kind === "undo" ? old.canUndo : old.canRedo)) return;
  await edit({ do: kind });
  const toggled = [...old.fixed, ...view.game.fixed].find(
    (ply) => old.fixed.includes(ply) !== view.game.fixed.includes(ply),
  );
  const reopened = fields
    .doubts(view)
    .find(({ tag }) => old.reading.header.some((it) => it.tag === tag && !it.doubtful));
  go(toggled ?? [...view.changed][0] ?? view.ply, old.checked ? undefined : reopened?.tag);
}

/** The game whose pages come first takes the other in. @type {(other: string, how: string) => Promise<void>} */
async function join(other, how) {
  if (how !== "before") return edit({ do: "join", other, copy: how === "copy" });
  await api.change(await api.game(other), { do: "join", other: view.game.id, copy: false });
  history.pushState(null, "", `#${other}`);
  await open(other);
}

/** @type {() => Promise<void>} */
async function removeGame() {
  await api.removeGame(view.game);
  location.hash = "";
  tell("Removed. It can be restored under the list.");
}

/** @type {() => void} */
function download() {
  const href = URL.createObjectURL(new Blob([view.game.pgn], { type: "application/x-chess-pgn" }));
  const name = `${view.game.reading.tags.White}-${view.game.reading.tags.Black}`
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
  make("a", { href, download: `${name || "game"}.pgn` }).click();
  URL.revokeObjectURL(href);
}

/** @type {() => Point} */
const place = () => [sheet.page.sheet, sheet.page.page];

/** By the id of the button. @type {Record<string, () => unknown>} */
const ACTIONS = {
  insert() {
    Object.assign(view, { inserting: !view.inserting, tag: undefined });
    draw();
  },
  skip: () => edit({ do: "skip_at", ply: view.ply, sheet: sheet.page.sheet }),
  end: () => edit({ do: "end", ply: view.ply }),
  release: () => edit({ do: "release", ply: view.ply }),
  undo: () => travel("undo"),
  redo: () => travel("redo"),
  check: () => check(!view.game.checked),
  copy: () => copy(view.game.pgn),
  download,
  join: () => joining.ask(view.game.id, (other, how) => later(() => join(other, how))),
  "remove-page": () => edit({ do: "remove", page: place() }),
  "remove-game": removeGame,
  turn: () => edit({ do: "turn", page: place() }),
  split: () => edit({ do: "split", page: place() }),
  regrid: () => sheet.editGrid(true),
  "grid-cancel"() {
    sheet.editGrid(false);
    draw();
  },
  async "grid-apply"() {
    await edit({ do: "grid", page: place(), blocks: sheet.grid?.blocks ?? [] });
    sheet.editGrid(false);
    goOn(-1);
  },
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  Enter: () => choose(0),
  ArrowLeft: () => go(view.ply - 1),
  ArrowRight: () => go(view.ply + 1),
  ArrowUp: () => go(doubts().findLast((ply) => ply < view.ply) ?? view.ply),
  ArrowDown: () => go(doubts().find((ply) => ply > view.ply) ?? end()),
  Home: () => go(0),
  End: () => go(end()),
  PageDown: nextGame,
  Escape: () => (sheet.grid ? ACTIONS["grid-cancel"]() : view.inserting ? go(view.ply) : (location.hash = "")),
  Delete: ACTIONS.release,
  "+": ACTIONS.insert,
  "-": ACTIONS.skip,
  ".": ACTIONS.end,
  "*": board.flip,
  "/": details.focus,
  ...Object.fromEntries([1, 2, 3, 4, 5].map((choice) => [choice, () => choose(choice)])),
};

/** Whether the key meant something here. @type {(event: KeyboardEvent) => boolean} */
export function press({ key, target, ctrlKey, metaKey, shiftKey, altKey }) {
  // Until something is typed for a field of the header, the keys that no text needs are still the game's.
  const isUntouched =
    target === fields.input &&
    fields.input.value === fields.input.defaultValue &&
    (/^(ArrowUp|ArrowDown|PageDown|Escape)$/.test(key) || ((ctrlKey || metaKey) && /^[zy]$/i.test(key)));
  const isField =
    (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) &&
    (target !== typed || typed.value !== "") &&
    !isUntouched;
  if (isField) {
    if (key !== "Enter" && key !== "Escape") return false;
    const text = typed.value;
    typed.value = "";
    target.blur();
    if (target === typed && key === "Enter") later(() => (view.tag ? answer(view.tag, text) : play(text, true)));
    if (target === fields.input && key === "Enter") submitField();
    else fields.input.value = fields.input.defaultValue;
  } else if ((ctrlKey || metaKey) && !altKey) {
    if (!/^[zy]$/i.test(key)) return false;
    later(key.toLowerCase() === "y" || shiftKey ? ACTIONS.redo : ACTIONS.undo);
  } else if (key in KEYS && !altKey && !(key === "Enter" && target instanceof Element && target.matches("button, a"))) {
    later(KEYS[key]);
  } else {
    // The letter itself then lands in the field.
    if (/^[\p{L}0♔-♟]$/u.test(key)) (typed.hidden ? fields.input : typed).focus();
    return false;
  }
  return true;
}

/** @type {(id: string) => Promise<void>} */
export async function open(id) {
  const game = await api.game(id);
  await details.load(game);
  view = { game, ply: 0, changed: new Set(), inserting: false, passed: new Set() };
  [part("list").hidden, part("game").hidden, part("saved").textContent] = [true, false, ""];
  sheet.index = 0;
  sheet.editGrid(false);
  if (end()) goOn(-1);
  else go(0);
  api.preload(list.after(id));
}

for (const [id, action] of Object.entries(ACTIONS)) part(id).onclick = () => later(action);
// A button that was clicked must not take the next Enter for itself.
part("game").addEventListener("mousedown", (event) => {
  if (!(event.target instanceof Element && event.target.closest("button"))) return;
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});
document.addEventListener("picture", drawPictures);
const resized = new ResizeObserver(drawPictures);
for (const id of ["sheet", "header"]) resized.observe(part(id));
