// Which view is on show, and the keys that work everywhere.

import * as api from "./api.js";
import { complain, find, part } from "./dom.js";
import * as game from "./game.js";
import * as list from "./list.js";
import * as uploads from "./uploads.js";

/** Milliseconds between two looks at whether the list has changed. */
const FRESH = 1000;
const keys = find("keys", HTMLDialogElement);
const { dataset } = document.documentElement;

/** @type {() => Promise<void>} */
async function route() {
  const id = location.hash.slice(1);
  if (!id || !list.listing.games.some((known) => known.id === id)) await list.refresh();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (id && (await game.open(id).then(() => true, complain))) return;
  [part("list").hidden, part("game").hidden, part("saved").textContent] = [false, true, ""];
  list.draw();
  api.preload(list.listing.games[0]);
}

/** A single new game opens, unless another is under review. @type {(games: string[]) => Promise<void>} */
async function showRead(games) {
  if (part("list").hidden && location.hash.length > 1) return list.refresh();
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
  localStorage.setItem("theme", dataset.theme);
  part("theme").blur();
};
game.later(route);
uploads.listen((games) => game.later(() => showRead(games)));
// A program that has stopped is told of at the user's next step.
const look = () =>
  list
    .freshen()
    .catch(() => undefined)
    .then(() => setTimeout(look, FRESH));
setTimeout(look, FRESH);
dataset.theme = localStorage.getItem("theme") ?? "";
