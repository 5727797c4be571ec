// Which view is on show, and the keys that work everywhere.

import * as api from "./api.js";
import { complain, find, make, part } from "./dom.js";
import * as game from "./game.js";
import { code, translate } from "./language.js";
import * as list from "./list.js";
import { preference } from "./preferences.js";
import * as uploads from "./uploads.js";
import { LANGUAGES } from "./words.js";

/** Milliseconds between two looks at whether the list has changed. */
const FRESH = 1000;
const keys = find("keys", HTMLDialogElement);
const { dataset } = document.documentElement;

/** @type {() => Promise<void>} */
async function route() {
  const id = location.hash.slice(1);
  if (id && !list.listing.rows.some((known) => known.id === id)) await list.refresh();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (id && (await game.open(id).then(() => true, complain))) return;
  await list.refresh();
  [part("list").hidden, part("game").hidden, part("saved").textContent] = [false, true, ""];
  list.draw();
  api.preload(Promise.resolve(list.listing.rows[0]));
}

/** A single new game opens, unless another is under review and has not asked for it. @type {(games: string[], isAsked: boolean) => Promise<void>} */
async function showRead(games, isAsked) {
  if (!isAsked && part("list").hidden && location.hash.length > 1) return list.refresh();
  history.pushState(null, "", `#${games.length === 1 ? games[0] : ""}`);
  return route();
}

addEventListener("hashchange", () => game.later(route));
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "?" && !(event.target instanceof HTMLInputElement)) keys.showModal();
  else if ((part("game").hidden ? list : game).press(event)) event.preventDefault();
});
part("show-keys").onclick = () => keys.showModal();
part("details").onsubmit = (event) => event.preventDefault();
part("theme").onclick = () => {
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  preference("theme", dataset.theme);
  part("theme").blur();
};
const words = find("words", HTMLSelectElement);
translate();
words.append(
  ...Object.entries(LANGUAGES).map(([value, name]) => make("option", { value, selected: value === code }, name)),
);
words.onchange = () => {
  preference("language", words.value);
  location.reload();
};
game.later(route);
uploads.listen((games, isAsked) => game.later(() => showRead(games, isAsked)));
// A program that has stopped is told of at the user's next step.
const look = () =>
  list
    .freshen()
    .catch(() => undefined)
    .then(() => setTimeout(look, FRESH));
setTimeout(look, FRESH);
dataset.theme = preference("theme");
