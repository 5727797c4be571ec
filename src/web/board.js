// The board: the position before the current move, with that move as an arrow.

import { part } from "./dom.js";
import { Chessground } from "./vendor/chessground.js";

/** @typedef {import("@lichess-org/chessground/types").Key} Key */

const board = Chessground(part("board"), {
  animation: { duration: 120 },
  premovable: { enabled: false },
  movable: { free: false, rookCastle: false },
});

/** @type {(uci: string) => [Key, Key]} */
const squares = (uci) => /** @type {[Key, Key]} */ ([uci.slice(0, 2), uci.slice(2, 4)]);

/** @type {(san: string) => number} */
const rank = (san) => "QNRB".indexOf(san.split("=")[1]?.[0] ?? "Q");

// It notices when it is resized, but not when it is moved.
part("board-box").addEventListener("pointerdown", () => board.state.dom.bounds.clear(), { capture: true });

export const flip = board.toggleOrientation;

/** `play` gets the SAN of a move made on the board, or of each promotion. @type {(view: View, play: (sans: string[]) => void) => void} */
export function draw({ game, ply, inserting }, play) {
  const { fen, legal } = game.positions[ply];
  const [last, played] = [ply - 1, ply].map((at) => game.positions[at]?.legal[game.reading.moves[at]?.san]);
  /** @type {Map<Key, Key[]>} */
  const dests = new Map();
  for (const [from, to] of Object.values(legal).map(squares)) dests.set(from, [...(dests.get(from) ?? []), to]);
  /** @type {(from: Key, to: Key) => void} */
  const after = (from, to) =>
    play(
      Object.keys(legal)
        .filter((san) => legal[san].startsWith(from + to))
        .sort((a, b) => rank(a) - rank(b)),
    );
  const color = (game.first + ply) % 2 ? "black" : "white";
  board.state.dom.bounds.clear();
  board.set({
    fen,
    turnColor: color,
    lastMove: last ? squares(last) : undefined,
    check: /[+#]/.test(game.reading.moves[ply - 1]?.san ?? ""),
    movable: { color, dests, events: { after } },
  });
  board.setAutoShapes(
    played && !inserting && part("board").clientWidth
      ? [{ orig: squares(played)[0], dest: squares(played)[1], brush: "blue" }]
      : [],
  );
}
