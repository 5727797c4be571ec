// The dialog that sets up a position: for a game from another start, or to go on after an illegal move.

import { find, make, part } from "./dom.js";
import { say } from "./language.js";
import { Chessground } from "./vendor/chessground.js";

/** @typedef {import("@lichess-org/chessground/types").Piece} Piece */

const USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const dialog = find("setup", HTMLDialogElement);
const [fen, number] = ["setup-fen", "setup-number"].map((id) => find(id, HTMLInputElement));
const [turn, from] = ["setup-turn", "setup-from"].map((id) => find(id, HTMLSelectElement));

/** What a touch puts on a square. With none, pieces are dragged. @type {Piece | "nothing" | undefined} */
let held;
/** @type {ReturnType<typeof Chessground> | undefined} */
let board;

/** @type {() => void} */
function writeFen() {
  const rights = fen.value.trim().split(/\s+/)[2] ?? "-";
  fen.value = `${board?.getFen()} ${turn.value} ${rights} - 0 ${number.value}`;
}

/** @type {() => void} */
function readFen() {
  const [pieces, side = "w", , , , move = "1"] = fen.value.trim().split(/\s+/);
  [turn.value, number.value] = [side, move];
  board?.set({ fen: pieces, lastMove: undefined });
}

/** The position with the other side to move. @type {(before: string) => string} */
function passed(before) {
  const [pieces, side, rights, , , move] = before.split(" ");
  return `${pieces} ${side === "w" ? "b" : "w"} ${rights} - 0 ${Number(move) + Number(side === "b")}`;
}

const palette = ["", ..."♔♕♖♗♘♙♚♛♜♝♞♟"].map((sign, at) => {
  const role = /** @type {const} */ (["king", "queen", "rook", "bishop", "knight", "pawn"])[(at + 5) % 6];
  /** @type {Piece | "nothing"} */
  const piece = at ? { role, color: at < 7 ? "white" : "black" } : "nothing";
  const button = make("button", { type: "button", ariaLabel: sign || say("Empty") }, sign ? `${sign}\ufe0e` : "✕");
  button.onclick = () => hold(held === piece ? undefined : piece, button);
  return button;
});
part("setup-pieces").append(...palette);

/** @type {(piece: typeof held, button?: HTMLElement) => void} */
function hold(piece, button) {
  held = piece;
  for (const each of palette) each.ariaPressed = String(Boolean(piece) && each === button);
  board?.set({ movable: { color: piece ? undefined : "both" } });
}

/** @type {(view: View, edit: (edit: Edit) => void) => void} */
export function ask({ game, ply }, edit) {
  dialog.returnValue = "";
  dialog.showModal();
  board ??= Chessground(part("setup-board"), {
    autoCastle: false,
    animation: { enabled: false },
    draggable: { deleteOnDropOff: true },
    premovable: { enabled: false },
    events: {
      change: writeFen,
      select(key) {
        if (!held) return;
        board?.setPieces(new Map([[key, held === "nothing" ? undefined : held]]));
        writeFen();
      },
    },
  });
  board.redrawAll();
  hold(undefined);
  from.options[1].disabled = !ply;
  from.value = ply && game.reading.unread.length ? "here" : "start";
  from.onchange = () => {
    fen.value = from.value === "here" ? passed(game.positions[ply].fen) : game.positions[0].fen;
    readFen();
  };
  from.dispatchEvent(new Event("change"));
  dialog.onclose = () =>
    dialog.returnValue && edit({ do: "start", fen: fen.value, after: from.value === "here" ? ply : 0 });
}

fen.oninput = readFen;
turn.onchange = number.oninput = writeFen;
part("setup-cancel").onclick = () => dialog.close("");
for (const [id, position] of Object.entries({ "setup-usual": USUAL, "setup-empty": "8/8/8/8/8/8/8/8 w - - 0 1" }))
  part(id).onclick = () => {
    fen.value = position;
    readFen();
  };
