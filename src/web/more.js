// More photos for the game on show: its back, the other player's sheet, or a better picture.

import * as api from "./api.js";
import { find, part } from "./dom.js";
import { choose } from "./uploads.js";

/** @type {(to: PageId, pages: PageId[], copy: boolean) => Promise<string>} */
async function attach(to, [first, ...rest], copy) {
  let id = await api.attach(to, first, copy);
  for (const page of rest) id = await api.attach(first, page, false);
  return id;
}

/** The new photo takes the old one's place, which can be restored under the list. @type {(old: PageId, page: PageId) => Promise<string>} */
async function replace(old, page) {
  const game = await api.game(await api.start(old));
  const place = game.pages.find(({ id }) => JSON.stringify(id) === JSON.stringify(old));
  if (!place || old.content === page.content) return game.id;
  const partner = game.pages.find((other) => other !== place && other.id.content !== page.content);
  await api.change(game, { do: "remove", page: [place.sheet, place.page] });
  if (!partner) return api.start(page);
  const isFirst = partner.sheet === place.sheet && place.page < partner.page;
  return isFirst ? api.attach(page, partner.id, false) : api.attach(partner.id, page, partner.sheet !== place.sheet);
}

/** @type {(game: Game) => void} */
export function draw({ pages, checked }) {
  const spoilt = checked ? undefined : pages.find((page) => page.spoilt);
  find("add-copy", HTMLButtonElement).disabled = pages.some(({ sheet }) => sheet > 0);
  part("add-back").onclick = () => choose("either", (added) => attach(pages[0].id, added, false));
  part("add-copy").onclick = () => choose("either", (added) => attach(pages[0].id, added, true));
  part("retake").hidden = !spoilt;
  part("retake").onclick = () => spoilt && choose("either", ([page]) => replace(spoilt.id, page));
}
