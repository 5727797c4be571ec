// A move that is typed with its number, whose first figure is also the key of an alternative.

import { busy, find } from "./dom.js";
import { say } from "./language.js";

export const input = find("typed", HTMLInputElement);
/** Milliseconds that such a figure waits for the rest of a number. */
const WAIT = 700;

/** Ends the wait, and takes the figure as typed or else as a choice. @type {((isTyped: boolean) => void) | undefined} */
let settle;

/** Holds a figure back until the next key, or a pause, tells what it is. @type {(figure: string, choose: () => void) => void} */
export function hold(figure, choose) {
  const waited = new Promise((done) => {
    const timer = setTimeout(() => settle?.(false), WAIT);
    settle = (isTyped) => {
      settle = undefined;
      clearTimeout(timer);
      if (isTyped) Object.assign(input, { value: figure }).focus();
      else choose();
      done(undefined);
    };
  });
  void busy(waited);
}

/** Whether this key goes on with a number that a held figure began. @type {(key: string) => boolean} */
export function goesOn(key) {
  if (!settle || key === "Shift") return false;
  const isTyped = /^[\d. ]$/.test(key);
  settle(isTyped);
  return isTyped;
}

/** The move without its number, which must be that of `ply`. @type {(text: string, ply: number) => string} */
export function unnumbered(text, ply) {
  const [, number, move] = /^\s*([1-9]\d*)[\s.…]+(\S.*)$/u.exec(text) ?? [];
  const own = Math.floor(ply / 2) + 1;
  if (number && Number(number) !== own) throw new Error(say("This is move {}. Click on move {} first.", own, number));
  return move ?? text;
}
