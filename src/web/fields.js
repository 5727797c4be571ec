// The question about a doubtful field of the header, which takes the place of that about a move.

import { find, part } from "./dom.js";
import { say } from "./language.js";
import { RESULTS, drawButtons, percent } from "./moves.js";

export const input = find("field", HTMLInputElement);

/** @type {Tags} */
export const CAPTIONS = {
  White: say("White"),
  Black: say("Black"),
  Result: say("Result"),
  Date: say("Date"),
  Round: say("Round"),
  Board: say("Board"),
  Event: say("Event"),
  Site: say("Site"),
  WhiteElo: say("White Elo"),
  BlackElo: say("Black Elo"),
  TimeControl: say("Time"),
};

/** Those that are still to be asked. @type {(view: View) => Field[]} */
export const doubts = ({ game, passed }) =>
  game.reading.header.filter(({ doubtful, tag }) => doubtful && !passed.has(tag));

/** @type {(view: View) => Field | undefined} */
export const asked = (view) => view.game.reading.header.find(({ tag }) => tag === view.tag);

/** `choose` gets 0 for what the input holds, and then each result's number. @type {(field: Field, choose: (choice: number) => void) => void} */
export function draw({ tag, value, confidence }, choose) {
  const isResult = tag === "Result";
  part("question").textContent = CAPTIONS[tag] ?? tag;
  const first = value === "?" ? [say("Not legible"), ""] : [isResult ? value : say("Accept"), percent(confidence)];
  drawButtons([first, ...(isResult ? RESULTS.map((result) => [result, ""]) : [])], choose);
  input.hidden = isResult;
  [input.name, input.ariaLabel] = [tag, CAPTIONS[tag] ?? tag];
  input.value = input.defaultValue = value === "?" ? "" : value;
  // On a touch screen, focus would raise a keyboard over the ink.
  if (!isResult && matchMedia("(hover: hover), (pointer: none)").matches) {
    input.focus({ preventScroll: true });
    input.select();
  }
}
