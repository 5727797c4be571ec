// The dialog that chooses a game to join, and how.

import { counted, find, make, part } from "./dom.js";
import * as list from "./list.js";
import { matching } from "./search.js";

/** Games that are offered. */
const MOST = 200;
const dialog = find("joining", HTMLDialogElement);
const games = find("join-games", HTMLSelectElement);
const filter = find("join-filter", HTMLInputElement);

/** `how` is `copy`, or where the other game's pages go: `before` or `after`. @type {(id: string, join: (other: string, how: string) => void) => Promise<void>} */
export async function ask(id, join) {
  await list.refresh();
  filter.oninput = () => {
    const others = matching(list.listing.games, filter.value).filter((game) => game.id !== id);
    const options = others.slice(0, MOST).map(({ id, names, tags, plies }) => {
      const moves = counted(Math.ceil(plies / 2), "move");
      return make("option", { value: id }, `${names[0]}: ${tags.White ?? "?"} – ${tags.Black ?? "?"}, ${moves}`);
    });
    games.replaceChildren(...options);
    games.selectedIndex = 0;
  };
  filter.dispatchEvent(new Event("input"));
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && games.value && join(games.value, dialog.returnValue);
  dialog.showModal();
}

part("join-cancel").onclick = () => dialog.close("");
games.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  dialog.close("copy");
});
