// Which view is on show, dropped files, and the keys that work everywhere.

import * as api from "./api.js";
import { complain, counted, find, part, tell } from "./dom.js";
import * as game from "./game.js";
import * as list from "./list.js";

/** Milliseconds between two looks at whether the list has changed. */
const FRESH = 1000;
const keys = find("keys", HTMLDialogElement);
const files = find("files", HTMLInputElement);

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

/** @type {(dropped: File[]) => Promise<void>} */
async function read(dropped) {
  /** @type {string[]} */
  const failures = [];
  tell(`Reading ${counted(dropped.length, "file")}…`, "busy");
  for (const file of dropped.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
    await api.upload(file).catch((/** @type {Error} */ error) => failures.push(error.message));
  }
  const games = await api.readUploads();
  history.pushState(null, "", `#${games.length === 1 ? games[0] : ""}`);
  await route();
  if (failures.length) tell(failures.join("\n"), "error");
  else tell(games.length || !list.listing.boards.length ? `${counted(games.length, "game")} read` : "Pairings read");
}

addEventListener("hashchange", () => game.later(route));
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "?" && !(event.target instanceof HTMLInputElement)) keys.showModal();
  else if ((part("game").hidden ? list : game).press(event)) event.preventDefault();
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  const dropped = [...(event.dataTransfer?.files ?? [])];
  if (dropped.length) game.later(() => read(dropped));
});
files.onchange = () => {
  const chosen = [...(files.files ?? [])];
  files.value = "";
  game.later(() => read(chosen));
};
part("add").onclick = () => files.click();
part("show-keys").onclick = () => keys.showModal();
part("details").onsubmit = (event) => event.preventDefault();
part("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  part("theme").blur();
};
game.later(route);
// A program that has stopped is told of at the user's next step.
const look = () =>
  list
    .freshen()
    .catch(() => undefined)
    .then(() => setTimeout(look, FRESH));
setTimeout(look, FRESH);
