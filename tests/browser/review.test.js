import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { drop, start } from "./desk.js";
import { BINARY, ROOT, goTo, moves, press, settled } from "./driver.js";

async function playOnBoard(page, from, to) {
  const box = await page.locator("cg-board").boundingBox();
  for (const square of [from, to]) {
    const [file, rank] = [square.charCodeAt(0) - 97, square[1] - 1];
    await page.mouse.click(box.x + ((file + 0.5) * box.width) / 8, box.y + ((7.5 - rank) * box.height) / 8);
  }
}

test("a dropped sheet is corrected by key and by board, and survives a kill", async (t) => {
  const desk = await start(t);
  const { page } = desk;
  await drop(page, "samples/german.jpg");
  const read = await moves(page);
  assert.equal(read.slice(0, 8).join(" "), "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nf6");

  // With the queen on f3, the moves after it cannot all be as they were read.
  await goTo(page, 8);
  await press(page, "D", "f", "3", "Enter");
  assert.equal((await moves(page))[8], "Qf3");
  assert.match(desk.pgn(), /5\. Qf3/);
  assert.notDeepEqual((await moves(page)).slice(9), read.slice(9));

  await goTo(page, 8);
  await playOnBoard(page, "d1", "d3");
  await page.locator("#moves button.fixed", { hasText: "Qd3" }).waitFor();
  assert.deepEqual(await moves(page), read, "the later moves heal");
  assert.ok((await page.locator("#moves .changed").count()) > 0);

  await press(page, "Control+z");
  assert.equal((await moves(page))[8], "Qf3");
  await press(page, "Control+y");
  await goTo(page, 19);
  const other = await page.locator("#choices b").nth(1).textContent();
  await press(page, "1");
  const corrected = await moves(page);
  assert.equal(corrected[19], other);

  await desk.server.kill();
  await press(page, "Control+z");
  assert.equal(await page.textContent("#saved"), "Not saved");
  assert.deepEqual(await moves(page), corrected);
  await desk.open();
  await press(page, "Enter");
  await page.locator("#game").waitFor();
  assert.deepEqual(await moves(page), corrected);
  assert.ok(desk.pgn().includes(`10. Bg5+ ${other} `));
  await press(page, "Escape");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download-all")]);
  assert.ok(readFileSync(await download.path(), "utf8").includes(other));
});

test("Enter alone checks every game, and names stay text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const { page, pgn } = await start(t, (folder) => {
    writeFileSync(`${folder}/pairings.csv`, `White,Black\n${name},Reti\nAnderssen,Kieseritzky\n`);
    const inputs = ["samples/english.jpg", "samples/latin.jpg", "--pairings", `${folder}/pairings.csv`];
    execFileSync(BINARY, ["batch", "-qo", `${folder}/out`, ...inputs], { cwd: ROOT });
    return [];
  });
  assert.match(await page.locator("#rows .row").first().textContent(), /⚠.*latin/);
  await press(page, "Enter");
  await page.locator("#game").waitFor();
  await press(page, "/", "r", "e", "t", "i", "Enter");
  assert.ok((await page.textContent("#title")).startsWith(`${name} – Reti`));
  await press(page, "?");
  assert.ok(await page.isVisible("#keys"));
  await press(page, "Escape");
  for (let presses = 0; presses < 20 && (await page.isVisible("#game")); presses++) await press(page, "Enter");
  assert.equal(await page.textContent("#totals"), "2 of 2 games checked");
  assert.ok(pgn().includes(`[White "${name}"]`));
  assert.equal(await page.locator("img").count(), 0);
});

test("a game is typed onto a page where nothing was read", async (t) => {
  const { page, pgn } = await start(t, () => ["tests/data/empty-form.jpg"]);
  await page.getByText("Open as a game").click();
  await page.locator("#game").waitFor();
  await press(page, "e", "4", "Enter", "e", "5", "Enter", "N", "f", "3", "Enter", "2");
  assert.match(pgn(), /1\. e4 e5 2\. Nf3 0-1/);
});

test("a game goes out as a file, to the share sheet and to Lichess", async (t) => {
  const { page } = await start(t, () => ["samples/latin.jpg"]);
  await page.addInitScript(() => (navigator.share = async ({ text }) => (globalThis.shared = text)));
  await page.reload();
  await settled(page);
  await press(page, "Enter");
  await page.click("#share");
  await settled(page);
  assert.match(await page.evaluate(() => globalThis.shared), /4\. Qxf7#/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  assert.equal(download.suggestedFilename(), "game.pgn");
  assert.equal(
    await page.getAttribute("#lichess", "href"),
    "https://lichess.org/analysis/pgn/e4_e5_Qh5_Nc6_Bc4_Nf6_Qxf7",
  );
});

test("a promotion on the board asks for the piece", async (t) => {
  const { page, pgn } = await start(t, () => ["tests/data/empty-form.jpg"]);
  await page.getByText("Open as a game").click();
  await page.locator("#game").waitFor();
  for (const move of "a4 b5 axb5 a6 bxa6 Bb7 axb7 Nc6".split(" ")) await press(page, ...move, "Enter");
  await playOnBoard(page, "b7", "a8");
  await page.locator("#choices button", { hasText: "bxa8=N" }).click();
  await settled(page);
  assert.match(pgn(), /5\. bxa8=N/);
});

test("a move is inserted, a cell skipped, the game ended and the grid moved", async (t) => {
  const { page } = await start(t, () => ["samples/german.jpg"]);
  await press(page, "Enter");
  await page.locator("#game").waitFor();
  const read = await moves(page);
  await goTo(page, 0);
  await press(page, "+", "a", "3", "Enter", "Home", "ArrowRight", "+", "h", "6", "Enter");
  assert.deepEqual(await moves(page), ["a3", "h6", ...read]);
  await goTo(page, 4);
  await press(page, ".");
  assert.deepEqual(await moves(page), ["a3", "h6", "e4", "c6"]);
  await press(page, "Control+z", "Control+z", "Control+z");
  await goTo(page, 20);
  await press(page, "-");
  assert.deepEqual(await moves(page), read.slice(0, 20));
  await page.click("#regrid");
  await page.fill("#grid-rows", "7");
  await page.click("#grid-apply");
  await settled(page);
  assert.notDeepEqual((await moves(page)).slice(0, 4), read.slice(0, 4));
  await press(page, "Control+z", "Control+z");
  await page.click("#regrid");
  await page.click("#grid-apply");
  await settled(page);
  assert.deepEqual(await moves(page), read);
});
