// The ways out for one game: a file, the system's share sheet, and Lichess.

import { complain, find, part, save } from "./dom.js";

const lichess = find("lichess", HTMLAnchorElement);
part("share").hidden = !navigator.share;
// It must not take the next Enter for itself.
lichess.onclick = () => lichess.blur();

/** @type {(game: Game) => void} */
export function draw(game) {
  lichess.href = game.lichess;
}

/** @type {(game: Game) => File} */
function asFile({ pgn, reading: { tags } }) {
  const name = `${tags.White}-${tags.Black}`.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  return new File([pgn], `${name || "game"}.pgn`, { type: "application/x-chess-pgn" });
}

/** @type {(game: Game) => void} */
export const download = (game) => save(asFile(game));

/** As text, since browsers share only files of a few types. @type {(game: Game) => Promise<void>} */
export const share = ({ pgn }) =>
  navigator.share({ text: pgn }).catch((/** @type {Error} */ error) => {
    if (error.name !== "AbortError") complain(error);
  });
