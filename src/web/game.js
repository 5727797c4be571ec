// One game under review: what each key and button does, and keeping all its views in step.

import * as api from "./api.js";
import * as board from "./board.js";
import * as details from "./details.js";
import { busy, copy, find, make, part, tell } from "./dom.js";
import * as exits from "./exits.js";
import * as fields from "./fields.js";
import * as foresight from "./foresight.js";
import { drawCells, drawField, drawHeader } from "./ink.js";
import * as joining from "./joining.js";
import { say, told } from "./language.js";
import * as list from "./list.js";
import * as more from "./more.js";
import { RESULTS, drawChoices, drawList, isDoubt } from "./moves.js";
import * as panes from "./panes.js";
import * as setup from "./setup.js";
import { Sheet } from "./sheet.js";
import * as typing from "./typing.js";

const UNSAVED = say("Not saved yet");
/** @type {View} */
let view;
const typed = typing.input;
const sheet = new Sheet(
  () => view,
  (cell) => onThis(() => pick(cell)),
);

let queue = Promise.resolve();
/** Whether the game is being read anew, so that what is on show is about to go. */
let isRereading = false;

/** Runs a step after all earlier ones, so that keys pressed ahead of the server are not lost. @type {(step: () => unknown) => Promise<void>} */
export const later = (step) => (queue = busy(queue.then(step)));

/** The same for a step that is meant for the game on show, and for no other. @type {(step: () => unknown) => void} */
function onThis(step) {
  const shown = view;
  if (!isRereading) void later(() => view === shown && !part("game").hidden && step());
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
  part("title").textContent =
    `${players} · ${game.checked ? `✓ ${say("checked")}` : say("{} doubt left|{} doubts left", left())}`;
  part("warnings").replaceChildren(
    ...game.warnings
      .filter(({ kind }) => !game.checked || kind === "result")
      .map(({ text }) => make("li", {}, told(text))),
  );
  part("check").textContent = game.checked ? say("Uncheck") : say("Checked");
  typed.placeholder = view.inserting
    ? say("type it, or play it")
    : ply < end()
      ? say("or type the move")
      : say("or add a move");
  part("game").classList.toggle("ended", ply === end() && !view.tag && !view.inserting);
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
  part("left").textContent = left() ? String(left()) : "✓";
  exits.draw(game);
  more.draw(game);
  const field = fields.asked(view);
  [typed.hidden, fields.input.hidden] = [field !== undefined, true];
  if (field) fields.draw(field, (choice) => (choice ? onThis(() => choose(choice)) : submitField()));
  else drawChoices(view, (choice) => onThis(() => choose(choice)));
  drawList(view, (to) => {
    typed.value = "";
    panes.show("move");
    onThis(() => go(to));
  });
  board.draw(view, (sans) => onThis(() => (sans.length > 1 ? offer(sans) : play(sans[0], false))));
  drawPictures();
  void foresight.start(view);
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
  Object.assign(view, { ply: Math.max(0, Math.min(end(), ply)), tag, inserting: false, meant: [] });
  draw();
}

/** @type {(meant: string[]) => void} */
function offer(meant) {
  view.meant = meant;
  draw();
}

/** The next doubt, or else the first: a correction can raise one earlier in the game. The header's come last. @type {(after?: number) => void} */
function goOn(after = view.ply) {
  const ply = doubts().find((ply) => ply > after) ?? doubts()[0];
  go(ply ?? end(), ply === undefined ? fields.doubts(view)[0]?.tag : undefined);
}

/** @type {() => void} */
const stay = () => go(view.ply, fields.doubts(view).find(({ tag }) => tag === view.tag)?.tag);

/** Shows a change only once it is stored, and goes `onward` if it is. @type {(change: Edit, onward?: () => void) => Promise<void>} */
async function edit(change, onward = stay) {
  const old = view.game;
  foresight.stop();
  part("saved").textContent = say("Saving…");
  isRereading = ["turn", "grid", "join", "split", "remove", "language", "start"].includes(change.do);
  try {
    view.game = await api.change(old, change);
    part("saved").textContent = part("trouble").hidden ? say("Saved") : say("Not saved");
    tell("");
  } catch (error) {
    part("saved").textContent = say("Not saved");
    onward = stay;
    if (api.isConflict(error)) view.game = await api.game(old.id);
    throw error;
  } finally {
    isRereading = false;
    const changed = view.game.reading.moves.flatMap((move, ply) =>
      move.san === old.reading.moves[ply]?.san ? [] : [ply],
    );
    if (changed.length || change.do !== "play") view.changed = new Set(changed);
    if (change.do === "play") view.changed.delete(change.ply);
    onward();
  }
}

/** @type {(text: string, isTyped: boolean) => Promise<void>} */
async function play(text, isTyped) {
  const { ply, inserting } = view;
  const isAdding = ply === end();
  const before = view.changed;
  await edit({ do: "play", ply, text, typed: isTyped, inserted: inserting }, () => {
    // The board that the user has just seen rests on a move that is no longer there.
    const earlier = view.changed === before ? undefined : [...view.changed].find((changed) => changed < ply);
    if (earlier !== undefined) go(earlier);
    else if (isAdding && end() === ply + 1) go(end());
    else goOn(ply);
  });
}

/** Where two pieces can make the move, both are offered. @type {(typedText: string) => Promise<void>} */
async function playTyped(typedText) {
  const { ply, inserting, game } = view;
  const text = typing.unnumbered(typedText, game.first + ply);
  try {
    await play(text, true);
  } catch (error) {
    const rivals = error instanceof Error ? (error.message.split(" is ambiguous: ")[1]?.split(" or ") ?? []) : [];
    const meant = Object.keys(game.positions[ply].legal).filter((san) => rivals.includes(san));
    if (!meant.length) throw error;
    view.inserting = inserting;
    part("saved").textContent = "";
    offer(meant);
  }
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
  onThis(() => (hidden || value === defaultValue ? choose(0) : answer(name, value)));
}

/** @type {() => Promise<void>} */
async function nextGame() {
  const next = await list.after(view.game.id);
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
  if (view.meant[choice]) return play(view.meant[choice], false);
  if (view.inserting || view.meant.length) return;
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
  panes.show("move");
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
  tell(say("Removed. It can be restored under the list."));
}

/** @type {() => Point} */
const place = () => [sheet.page.sheet, sheet.page.page];

/** By the id of the button. @type {Record<string, () => unknown>} */
const ACTIONS = {
  insert() {
    Object.assign(view, { inserting: !view.inserting, tag: undefined });
    panes.show("move");
    draw();
  },
  previous: () => go(view.ply - 1),
  next: () => go(view.ply + 1),
  "set-up": () => setup.ask(view, (change) => onThis(() => edit(change).then(() => goOn(-1)))),
  skip: () => edit({ do: "skip_at", ply: view.ply, sheet: sheet.page.sheet }),
  end: () => edit({ do: "end", ply: view.ply }),
  release: () => edit({ do: "release", ply: view.ply }),
  undo: () => travel("undo"),
  redo: () => travel("redo"),
  check: () => check(!view.game.checked),
  copy: () => copy(view.game.pgn),
  download: () => exits.download(view.game),
  share: () => void exits.share(view.game),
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
    await edit({ do: "grid", page: place(), blocks: sheet.grid?.ordered ?? [] });
    sheet.editGrid(false);
    goOn(-1);
  },
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  Enter: () => choose(0),
  ArrowLeft: ACTIONS.previous,
  ArrowRight: ACTIONS.next,
  ArrowUp: () => go(doubts().findLast((ply) => ply < view.ply) ?? view.ply),
  ArrowDown: () => go(doubts().find((ply) => ply > view.ply) ?? end()),
  Home: () => go(0),
  End: () => go(end()),
  PageDown: nextGame,
  Escape: () => (view.inserting || view.meant.length ? go(view.ply) : (location.hash = "")),
  Delete: ACTIONS.release,
  "+": ACTIONS.insert,
  "-": ACTIONS.skip,
  ".": ACTIONS.end,
  "*": board.flip,
  "/": details.focus,
  ...Object.fromEntries([1, 2, 3, 4, 5].map((choice) => [choice, () => choose(choice)])),
};

/** Whether the key meant something here. @type {(event: KeyboardEvent) => boolean} */
export function press({ key, target, repeat, ctrlKey, metaKey, shiftKey, altKey }) {
  const isOnButton = target instanceof Element && target.matches("button, a");
  if (sheet.grid) {
    const action = { Enter: isOnButton ? undefined : "grid-apply", Escape: "grid-cancel" }[key];
    if (action) onThis(ACTIONS[action]);
    return Boolean(action);
  }
  // A key that is held down must not run through doubts and games that nobody has seen.
  if (key === "Enter" && repeat) return true;
  if (typing.goesOn(key)) return false;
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
    if (key === "Escape" && target instanceof HTMLInputElement) {
      target.value = target.defaultValue;
      if (part("saved").textContent === UNSAVED) part("saved").textContent = "";
    }
    target.blur();
    if (target === typed && key === "Enter") onThis(() => (view.tag ? answer(view.tag, text) : playTyped(text)));
    if (target === fields.input && key === "Enter") submitField();
    else fields.input.value = fields.input.defaultValue;
  } else if ((ctrlKey || metaKey) && !altKey) {
    if (!/^[zy]$/i.test(key)) return false;
    onThis(key.toLowerCase() === "y" || shiftKey ? ACTIONS.redo : ACTIONS.undo);
  } else if (key in KEYS && !altKey && !(key === "Enter" && isOnButton)) {
    const isInNumber = !typed.hidden && String(Math.floor((view.game.first + view.ply) / 2) + 1).startsWith(key);
    if (isInNumber) typing.hold(key, () => onThis(KEYS[key]));
    else onThis(KEYS[key]);
  } else {
    // The letter itself then lands in the field.
    if (/^[\p{L}\d♔-♟]$/u.test(key)) (typed.hidden ? fields.input : typed).focus();
    return false;
  }
  return true;
}

/** @type {(id: string) => Promise<void>} */
export async function open(id) {
  const game = await api.game(id);
  await details.load(game);
  view = { game, ply: 0, changed: new Set(), inserting: false, meant: [], passed: new Set() };
  [part("list").hidden, part("game").hidden, part("saved").textContent] = [true, false, ""];
  [sheet.index, typed.value] = [0, ""];
  panes.show("move");
  tell("");
  sheet.editGrid(false);
  if (end()) goOn(-1);
  else go(0);
  api.preload(list.after(id));
}

for (const [id, action] of Object.entries(ACTIONS)) {
  // The second click of a double one would land on the next game.
  part(id).onclick = ({ detail }) => (detail < 2 || id !== "check") && onThis(action);
}
for (const id of ["tags", "field"]) part(id).addEventListener("input", () => (part("saved").textContent = UNSAVED));
// A button that was clicked must not take the next Enter for itself.
part("game").addEventListener("mousedown", (event) => {
  if (!(event.target instanceof Element && event.target.closest("button"))) return;
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});
panes.listen(() => onThis(draw));
document.addEventListener("picture", drawPictures);
const resized = new ResizeObserver(drawPictures);
for (const id of ["sheet", "header", "ink"]) resized.observe(part(id));
