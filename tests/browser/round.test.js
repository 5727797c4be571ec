import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { drop, start } from "./desk.js";
import { ROOT, moves, press, settled } from "./driver.js";

const PAIRINGS = `Town Open
Round 3 on 2026/02/13
Bo.,White,Rtg,Result,Black,Rtg
1,"Anderssen, Adolf",2600,1 - 0,"Kieseritzky, Lionel",0
2,"Réti, Richard",2500,0 - 1,"Tartakower, Savielly",2450
10,"Rotlewi, Georg",2400,0 - 1,"Rubinstein, Akiba",2550
11,"Silva, Rui",1800,,"Chen, Mei",1900
12,"Novak, Ivo",1700,+ - -,"Okafor, Ben",1600
`;

/** Waits until the list's first column reads so. */
const shows = (page, ...texts) =>
  page.waitForFunction(
    (texts) =>
      [...document.querySelectorAll("#rows .row span:first-child")].map((span) => span.textContent).join() === texts,
    texts.join(),
  );

test("a round goes from the scanner to the broadcast", async (t) => {
  const { page, folder } = await start(t, (folder) => (mkdirSync(`${folder}/scans`), [`${folder}/scans`]));
  const scan = (...names) =>
    names.forEach((name) => copyFileSync(`${ROOT}samples/${name}.jpg`, `${folder}/scans/${name}.jpg`));
  const round = () => readFileSync(`${folder}/out/round.pgn`, "utf8");
  const order = () => round().match(/(?<=Board ")\d+/g);
  writeFileSync(`${folder}/pairings.csv`, PAIRINGS);
  await drop(page, `${folder}/pairings.csv`);
  await page.check("#by-board");
  await shows(page, "missing", "missing", "missing", "missing", "not played");
  assert.deepEqual(order(), ["1", "2", "10", "11", "12"]);

  scan("russian-front", "russian-back");
  await shows(page, "missing", "missing", "to check, one copy", "missing", "not played");
  scan("german", "english");
  await shows(page, "to check, one copy", "result differs, one copy", "to check, one copy", "missing", "not played");
  assert.match(round().replaceAll("\n", " "), /Bd8# \{The last position means 1-0.\} 0-1/);

  // A correction is made before the second copy comes.
  await page.fill("#filter", "3.1");
  await press(page, "Enter");
  await page.locator("#game").waitFor();
  await press(page, "End", "ArrowLeft", "ArrowLeft", ".");
  const corrected = await moves(page);
  await press(page, "Escape");
  await page.fill("#filter", "");
  scan("english-copy");
  await shows(page, "to check", "result differs, one copy", "to check, one copy", "missing", "not played");
  await page.fill("#filter", "english-copy");
  await press(page, "Enter");
  await page.locator("#game").waitFor();
  assert.deepEqual(await moves(page), corrected);
  await press(page, "Escape");

  // The arbiter mends the reported result. A second tab sees it, and the check.
  const other = await page.context().browser().newPage();
  t.after(() => other.close());
  await other.goto(page.url());
  await other.check("#by-board");
  writeFileSync(`${folder}/pairings.csv`, PAIRINGS.replace("2500,0 - 1", "2500,1 - 0"));
  await page.locator("#list").waitFor();
  await page.fill("#filter", "reti");
  await drop(page, `${folder}/pairings.csv`);
  await page.click("#rows .row");
  await page.click("#check");
  await page.locator("#list").waitFor();
  await shows(other, "to check", "checked, one copy", "to check, one copy", "missing", "not played");

  assert.deepEqual(order(), ["1", "2", "10", "11", "12"]);
  assert.match(
    round(),
    /\[ECO "B15"\]\n\[Opening "Caro-Kann Defense[^]*?\[WhiteElo "2500"\]\n\n1\. e4 c6[^{]*Bd8# 1-0/,
  );
  const env = { PATH: `${process.env.PATH}:/usr/games` };
  const accepted = execFileSync("pgn-extract", ["-s", `${folder}/out/round.pgn`], { encoding: "utf8", env });
  assert.equal(accepted.match(/\[Event "Town Open"\]/g).length, 5);
});

test("pages are removed and restored, and joined in either order", async (t) => {
  const { page, pgn } = await start(t, () => [
    "samples/russian-front.jpg",
    "samples/russian-back.jpg",
    "samples/german.jpg",
  ]);
  const whole = pgn();
  const open = async (text) => {
    await page.fill("#filter", text);
    await page.click("#rows .row");
    await page.locator("#game").waitFor();
  };
  const click = async (selector) => (await page.click(selector), settled(page));
  const restore = async () => {
    await page.evaluate(() => (document.getElementById("leftovers").open = true));
    await page.getByText("Restore", { exact: true }).click();
    await page.locator("#leftovers").waitFor({ state: "hidden" });
    assert.equal(pgn(), whole);
  };
  await open("german");
  await click("#remove-game");
  assert.doesNotMatch(pgn(), /Bd8#/);
  await page.locator("#list").waitFor();
  await restore();
  await open("russian-back");
  await page.locator("#tabs button").nth(1).click();
  await click("#remove-page");
  assert.doesNotMatch(pgn(), /Rh3/);
  await press(page, "Escape");
  await page.locator("#list").waitFor();
  await restore();

  await open("russian");
  await page.locator("#tabs button").nth(1).click();
  await click("#split");
  await press(page, "Escape");
  await open("russian-back");
  const join = async (name) => {
    await click("#join");
    await page.fill("#join-filter", name);
    await settled(page);
    await page.click("button[value=before]");
    await page.locator("#tabs button").nth(1).waitFor();
    await settled(page);
  };
  await join("german");
  assert.match(await page.textContent("#warnings"), /do not fit/);
  await press(page, "Control+z", "Escape");
  await open("russian-back");
  await join("front");
  assert.doesNotMatch(await page.textContent("#warnings"), /do not fit/);
  assert.equal(pgn(), whole);
});
