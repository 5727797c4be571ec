// The move list, and the choices for the current move.

import { make, part } from "./dom.js";
import { say } from "./language.js";

export const RESULTS = ["1-0", "0-1", "1/2-1/2"];

/** @type {(game: Game, ply: number) => boolean} */
export const isDoubt = (game, ply) =>
  !game.checked && game.reading.moves[ply]?.doubtful === true && !game.fixed.includes(ply);

/** @type {(game: Game, ply: number) => string} */
const dotted = ({ first }, ply) => `${Math.floor((first + ply) / 2) + 1}${(first + ply) % 2 ? "…" : "."}`;

/** @type {(view: View, go: (ply: number) => void) => void} */
export function drawList({ game, ply, changed }, go) {
  const { moves, result } = game.reading;
  const list = part("moves");
  const items = [...moves.map((move) => move.san), result === "*" ? say("end") : result].flatMap((text, at) => {
    const kinds = {
      doubt: isDoubt(game, at),
      fixed: game.fixed.includes(at),
      changed: changed.has(at),
      end: at === moves.length,
    };
    const className = Object.entries(kinds)
      .flatMap(([kind, applies]) => (applies ? [kind] : []))
      .join(" ");
    const ariaLabel = `${dotted(game, at)} ${text}${kinds.doubt ? `, ${say("in doubt")}` : ""}`;
    const button = make(
      "button",
      { className, ariaLabel, tabIndex: -1, ariaCurrent: at === ply ? "step" : null, onclick: () => go(at) },
      text,
    );
    const number = make("span", {}, String(Math.floor((game.first + at) / 2) + 1));
    if ((game.first + at) % 2) return at ? [button] : [number, make("span", {}, "…"), button];
    return [number, button];
  });
  list.replaceChildren(...items);
  const current = list.querySelector("[aria-current]");
  if (
    current instanceof HTMLElement &&
    Math.abs(current.offsetTop - list.scrollTop - list.clientHeight / 2) > list.clientHeight * 0.35
  ) {
    list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }
}

/** @type {(chance: number) => string} */
export const percent = (chance) => (chance < 0.01 ? "<1%" : `${Math.floor(chance * 100)}%`);

/** Each choice is a text and a remark. The game's last question takes no second click of a double one. @type {(choices: string[][], choose: (choice: number) => void, isLast?: boolean) => void} */
export function drawButtons(choices, choose, isLast = false) {
  const buttons = choices.map(([text, remark], choice) => {
    const parts = [make("kbd", {}, choice ? String(choice) : "↵"), make("b", {}, text), make("small", {}, remark)];
    return make(
      "li",
      {},
      make(
        "button",
        { className: choice ? "" : "primary", onclick: ({ detail }) => (detail < 2 || !isLast) && choose(choice) },
        ...parts,
      ),
    );
  });
  part("choices").replaceChildren(...buttons);
}

/** `choose` gets 0 for the reading and then each alternative's number. @type {(view: View, choose: (choice: number) => void) => void} */
export function drawChoices({ game, ply, inserting, meant }, choose) {
  const move = game.reading.moves[ply];
  if (meant.length) {
    part("question").textContent = `${dotted(game, ply)} ${say("Which move?")}`;
    return drawButtons(
      meant.map((san) => [san, ""]),
      choose,
    );
  }
  const choices = move
    ? [move, ...move.alternatives].map(({ san, confidence }) => [san, percent(confidence)])
    : [
        [game.checked ? say("Next game") : say("Checked"), ""],
        ...RESULTS.map((result) => [result, result === game.reading.result ? "✓" : ""]),
      ];
  const side = (game.first + ply) % 2 ? say("Black") : say("White");
  part("question").textContent = inserting
    ? say("Insert {} for {}", dotted(game, ply), side)
    : move
      ? `${dotted(game, ply)} ${side}`
      : say("End of the game");
  drawButtons(inserting ? [] : choices, choose, !move);
}
