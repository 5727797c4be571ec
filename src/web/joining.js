// The dialog that chooses a game to join, and how.

import * as api from "./api.js";
import { busy, find, make, part } from "./dom.js";
import { say } from "./language.js";

const dialog = find("joining", HTMLDialogElement);
const games = find("join-games", HTMLSelectElement);
const filter = find("join-filter", HTMLInputElement);

/** `how` is `copy`, or where the other game's pages go: `before` or `after`. @type {(id: string, join: (other: string, how: string) => void) => Promise<void>} */
export async function ask(id, join) {
  const offer = async () => {
    const search = filter.value;
    const others = (await api.listing({ search })).rows.filter((game) => game.id !== id);
    const options = others.map(({ id, names, tags, plies }) => {
      const moves = say("{} move|{} moves", Math.ceil(plies / 2));
      return make("option", { value: id }, `${names[0]}: ${tags.White ?? "?"} – ${tags.Black ?? "?"}, ${moves}`);
    });
    if (search !== filter.value) return;
    games.replaceChildren(...options);
    games.selectedIndex = 0;
  };
  // Until the answer is there, nothing can be chosen by mistake.
  filter.oninput = () => {
    games.selectedIndex = -1;
    void busy(offer());
  };
  await offer();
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
