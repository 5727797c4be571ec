// Has the program work out the likeliest answers to a doubt, while the user looks at it.

import * as api from "./api.js";
import { link } from "./link.js";
import { isDoubt } from "./moves.js";

/** @type {(() => Promise<unknown>)[]} */
let wanted = [];
let isAsking = false;

/** @type {() => void} */
export const stop = () => void (wanted = []);

/** @type {(view: View) => Promise<void>} */
export async function start({ game, ply }) {
  const move = game.reading.moves[ply];
  const answers = isDoubt(game, ply) ? [move, ...move.alternatives].slice(0, link.foreseen) : [];
  wanted = answers.map((answer) => () => api.foresee(game, ply, answer.san));
  if (isAsking) return;
  isAsking = true;
  // A failure comes back if the user gives that answer.
  while (wanted.length) await wanted.shift()?.().catch(stop);
  isAsking = false;
}
