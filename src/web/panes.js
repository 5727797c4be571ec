// On a phone, one of a game's three panes is on show at a time.

import { part } from "./dom.js";

const buttons = [...part("panes").querySelectorAll("button")];

/** @type {(name: string) => void} */
export function show(name) {
  part("game").dataset.pane = name;
  part("game").scrollTop = 0;
  for (const button of buttons) button.ariaPressed = String(button.value === name);
}

/** What was hidden could not be drawn, so `draw` follows each choice. @type {(draw: () => void) => void} */
export function listen(draw) {
  for (const button of buttons)
    button.onclick = () => {
      show(button.value);
      draw();
    };
}
