// Names and boards as people type them.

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
