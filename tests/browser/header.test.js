import assert from "node:assert/strict";
import { test } from "node:test";
import { drop, start } from "./desk.js";
import { press } from "./driver.js";

/** Accepts all doubts before the one about `question`. */
async function reach(page, question) {
  for (let presses = 0; presses < 9 && (await page.textContent("#question")) !== question; presses++)
    await press(page, "Enter");
  assert.equal(await page.textContent("#question"), question);
}

test("a doubtful field is shown with its ink, and taken in the run of Enter", async (t) => {
  const { page, pgn } = await start(t);
  await drop(page, "tests/data/header.jpg");
  await reach(page, "Date");
  assert.equal(await page.inputValue("#field"), "1857.03.11");
  assert.ok(await page.locator("#ink canvas").isVisible());

  await press(page, ..."31.2.1857", "Enter");
  assert.match(await page.textContent("body"), /31\.2\.1857/);
  assert.match(pgn(), /\[Date "1857\.03\.11"\]/);
  await reach(page, "Date");
  await press(page, ..."3.11.1857", "Enter");
  assert.match(pgn(), /\[Date "1857\.11\.03"\]/);
  assert.notEqual(await page.textContent("#question"), "Date");

  await press(page, "Control+z");
  assert.equal(await page.inputValue("#field"), "1857.03.11");
  for (let presses = 0; presses < 9 && (await page.isVisible("#game")); presses++) await press(page, "Enter");
  assert.equal(await page.textContent("#totals"), "1 of 1 game checked");
});
