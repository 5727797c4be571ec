// The game's tags, pairing and language.

import * as api from "./api.js";
import { complain, find, make, part } from "./dom.js";
import { CAPTIONS } from "./fields.js";
import { code as page, say } from "./language.js";
import { listing } from "./list.js";
import { folded, place } from "./search.js";

const pairing = find("pairing", HTMLInputElement);
const language = find("language", HTMLSelectElement);
const inputs = Object.keys(CAPTIONS).map((name) => make("input", { name, autocomplete: "off", spellcheck: false }));
part("tags").append(...inputs.map((input) => make("label", {}, make("span", {}, CAPTIONS[input.name]), input)));

/** The pairings that are loaded, each row as its label. @type {{name: string | null, rows: string[]}} */
let loaded = { name: null, rows: [] };

/** @type {(game: Game) => Promise<void>} */
export async function load({ pairings: name }) {
  if (name === loaded.name) return;
  const rows = (name ? await api.pairings(name) : []).map((row) => {
    const tags = Object.fromEntries(row);
    return `${place(tags)} ${tags.White} – ${tags.Black}`.trim();
  });
  loaded = { name, rows };
  part("pairings").replaceChildren(...rows.map((value) => make("option", { value })));
}

/** @type {() => void} */
export const focus = () => (pairing.hidden ? inputs[0] : pairing).focus();

/** `edit` applies to the game that is drawn here, whichever is on show by then. @type {(game: Game, edit: (edit: Edit) => Promise<unknown>) => void} */
export function draw(game, edit) {
  /** @type {Tags} */
  const tags = { ...game.reading.tags, Result: game.reading.result };
  for (const input of inputs) {
    input.defaultValue = /[^?.*]/.test(tags[input.name] ?? "") ? tags[input.name] : "";
    if (input !== document.activeElement) input.value = input.defaultValue;
    input.className = game.reading.header.some(({ tag, doubtful }) => doubtful && tag === input.name) ? "doubt" : "";
    input.onchange = () =>
      input.value !== input.defaultValue && edit({ do: "tags", tags: { [input.name]: input.value } });
  }
  pairing.hidden = !loaded.rows.length;
  pairing.onchange = () => {
    const typed = folded(pairing.value);
    const rows = loaded.rows.flatMap((label, row) => (folded(label).includes(typed) ? [row] : []));
    const row = rows.length === 1 ? rows[0] : loaded.rows.indexOf(pairing.value);
    if (row < 0) return typed && complain(say("{} pairings fit {}.", rows.length, pairing.value));
    pairing.value = "";
    pairing.blur();
    return edit({ do: "pair", row });
  };
  const offers = game.warnings.some(({ kind }) => kind === "pairing") ? game.offers.slice(0, 3) : [];
  part("offers").replaceChildren(
    ...offers.map((row) =>
      make("button", { type: "button", onclick: () => edit({ do: "pair", row }) }, loaded.rows[row]),
    ),
  );
  const names = new Intl.DisplayNames(page, { type: "language", fallback: "none" });
  const all = listing.languages.map(([code, name]) => [
    code,
    (page !== "en" && code.length === 2 && names.of(code)) || name,
  ]);
  const read = all.find(([code]) => code === game.reading.language)?.[1] ?? game.reading.language;
  const choices = [
    ["", game.chosenLanguage ? say("Detect") : say("{} (as read)", read)],
    ...all.toSorted((a, b) => a[1].localeCompare(b[1])),
  ];
  language.replaceChildren(
    ...choices.map(([value, name]) => make("option", { value, selected: value === (game.chosenLanguage ?? "") }, name)),
  );
  language.onchange = () => edit({ do: "language", code: language.value || null });
}
