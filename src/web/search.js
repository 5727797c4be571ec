// Finds games and boards by what people type.

/** Letters that have no accent to take off. @type {Tags} */
const PLAIN = { ß: "ss", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i" };

/** @type {(text: string) => string} */
export const folded = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[ßøłđðþæœı]/g, (letter) => PLAIN[letter]);

/** Such as `3.12`. @type {(tags: Tags) => string} */
export function place({ Round, Board, Table }) {
  const board = Board ?? Table;
  return [board ? Round?.split(".")[0] : Round, board].filter(Boolean).join(".");
}

/** @type {WeakMap<Listed, string>} */
const texts = new WeakMap();

/** Those that have every word. `3.1` is that round and board alone, if there is such a one. @type {<T extends Listed>(games: T[], text: string) => T[]} */
export function matching(games, text) {
  /** @type {(game: Listed) => string} */
  const about = (game) => {
    const known = texts.get(game) ?? folded([...game.names, ...Object.values(game.tags)].join(" "));
    texts.set(game, known);
    return known;
  };
  for (const word of folded(text).split(" ").filter(Boolean)) {
    const placed = word.includes(".") ? games.filter((game) => place(game.tags) === word) : [];
    games = placed.length ? placed : games.filter((game) => about(game).includes(word));
  }
  return games;
}
