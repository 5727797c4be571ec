// What hurried hands do: keys ahead of the page, double clicks, half-typed text and large drops.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { start } from "./desk.js";
import { SAMPLES, goTo, moves, press, settled } from "./driver.js";

async function openGerman(t, ...others) {
  const desk = await start(t, () => ["samples/german.jpg", ...others]);
  await desk.page.locator("#rows .row", { hasText: "german" }).click();
  await desk.page.locator("#game").waitFor();
  await settled(desk.page);
  return desk;
}

test("a dropped folder is counted, goes on over a reload, and its junk is listed", async (t) => {
  const { page, folder } = await start(t);
  mkdirSync(`${folder}/pile/inner`, { recursive: true });
  SAMPLES.forEach((file, at) => copyFileSync(file, `${folder}/pile/inner/${at}.jpg`));
  writeFileSync(`${folder}/pile/notes.txt`, "no sheet");
  const data = { items: [], files: [`${folder}/pile`], dragOperationsMask: 1 };
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  await page.getByText(/Read \d of 7 files/).waitFor();
  await page.reload();
  await settled(page);
  assert.equal(await page.textContent("#totals"), "0 of 5 games checked");
  assert.match(await page.textContent("#leftovers"), /notes\.txt: /);
  assert.match(readFileSync(`${folder}/out/report.csv`, "utf8"), /notes\.txt/);
});

test("files that a stop left waiting are read at the next start", async (t) => {
  const desk = await start(t);
  await fetch(`${desk.server.address}api/uploads?name=a.jpg`, { method: "POST", body: readFileSync(SAMPLES[1]) });
  await desk.server.kill();
  await desk.open();
  assert.match(desk.pgn(), /11\. Bd8#/);
});

test("no key or second click checks a game that was not seen", async (t) => {
  const { page } = await openGerman(t, "samples/latin.jpg", "samples/english.jpg");
  await page.dblclick("#check", { delay: 200 });
  await settled(page);
  let release;
  const held = new Promise((done) => (release = done));
  await page.route("**/api/call", async (route) => (await held, route.continue()));
  for (let presses = 0; presses < 30; presses++) await page.keyboard.press("Enter");
  release();
  await settled(page);
  await press(page, "Escape");
  await page.locator("#list").waitFor();
  assert.equal(await page.textContent("#totals"), "2 of 3 games checked");
});

test("a move is typed with its number, and two pieces that can make it are offered", async (t) => {
  const { page } = await openGerman(t);
  const read = await moves(page);
  await goTo(page, 20);
  await press(page, ..."11.Td3", "Enter");
  assert.deepEqual((await moves(page)).slice(0, 21), [...read.slice(0, 20), "Rd3"]);
  assert.equal(await page.locator("#moves .fixed").count(), 1);
  await press(page, "Control+z");

  await goTo(page, 8);
  await press(page, ..."6.Dd3", "Enter");
  assert.match(await page.textContent("#message"), /This is move 5/);
  await goTo(page, 12);
  await press(page, ..."Lx");
  await goTo(page, 9);
  assert.equal(await page.inputValue("#typed"), "");
  await press(page, ..."Sd7", "Enter");
  assert.deepEqual(await page.locator("#choices b").allTextContents(), ["Nbd7", "Nfd7"]);
  await press(page, "1");
  assert.equal((await moves(page))[9], "Nfd7");
});

test("an earlier move that a correction changes is brought up at once", async (t) => {
  const { page } = await openGerman(t);
  await page.route("**/api/call", async (route) => {
    const json = await (await route.fetch()).json();
    if (json.reading) json.reading.moves[2].san = "d3";
    await route.fulfill({ json });
  });
  await goTo(page, 8);
  await press(page, "Enter");
  assert.equal(await page.textContent("#question"), "2. White");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a contradiction names the confirmed move, and is gone with the game", async (t) => {
  const { page } = await openGerman(t, "samples/latin.jpg");
  await goTo(page, 20);
  await press(page, "Enter");
  await goTo(page, 18);
  await press(page, ..."a3", "Enter");
  assert.match(await page.textContent("#message"), /11\. Bd8/);
  await press(page, "PageDown");
  assert.ok(await page.isHidden("#message"));
});

test("Esc cancels a field, and the theme stays", async (t) => {
  const { page, pgn } = await openGerman(t);
  await page.fill("#tags [name=Site]", "Wien");
  assert.equal(await page.textContent("#saved"), "Not saved yet");
  await press(page, "Escape");
  assert.equal(await page.inputValue("#tags [name=Site]"), "");
  assert.match(pgn(), /\[Site "\?"\]/);
  await page.click("#theme");
  await page.reload();
  assert.equal(await page.getAttribute("html", "data-theme"), "dark");
});

test("Enter joins in the dialog, and reads a grid whose first block was drawn again", async (t) => {
  const { page } = await openGerman(t, "samples/latin.jpg");
  await page.setViewportSize({ width: 768, height: 1024 });
  await page.click("#regrid");
  await settled(page);
  assert.ok((await page.locator("#sheet").boundingBox()).height > 800);
  for (const button of ["#grid-remove", "#grid-add"]) await page.click(button);
  const sent = page.waitForRequest((request) => request.method() === "POST");
  await press(page, "Enter");
  const lefts = (await sent).postDataJSON().change.blocks.map(({ corners }) => corners[0][0]);
  assert.ok(lefts.length === 2 && lefts[0] < lefts[1], String(lefts));
  await press(page, "Control+z");

  await page.click("#join");
  await page.locator("#joining").waitFor();
  await press(page, "Enter");
  await page.locator("#tabs button", { hasText: "Other sheet" }).waitFor();
});

test("on a phone the list has names, and a game opens at its top", async (t) => {
  const { page } = await openGerman(t, "samples/english.jpg");
  await page.setViewportSize({ width: 390, height: 800 });
  await page.click("#panes [value=game]");
  await page.click("#check");
  await settled(page);
  assert.ok(await page.isVisible("#choices"));
  assert.equal(await page.locator("#game").evaluate((game) => game.scrollTop), 0);
  await page.click("#home");
  await page.locator("#list").waitFor();
  assert.ok((await page.locator("#rows span", { hasText: "Anderssen" }).boundingBox()).width > 150);
});
