// What an archivist does: other starts, and the catalogue.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { start } from "./desk.js";
import { BINARY, ROOT, goTo, moves, press, settled } from "./driver.js";

const run = (...words) => execFileSync(BINARY, [...words, "-q"], { cwd: ROOT });

test("a game goes on after an illegal move", async (t) => {
  const { page, pgn } = await start(t, () => ["samples/german.jpg"]);
  await press(page, "Enter");
  await page.locator("#game").waitFor();
  const read = await moves(page);
  const click = async (selector) => (await page.click(selector), settled(page));
  const square = async (name) => {
    const box = await page.locator("#setup cg-board").boundingBox();
    await page.mouse.click(
      box.x + ((name.charCodeAt(0) - 96.5) * box.width) / 8,
      box.y + ((8.5 - name[1]) * box.height) / 8,
    );
  };
  // As if 5. Qd3 had been illegal: the queen is put there by hand.
  await goTo(page, 8);
  await click("#set-up");
  await page.selectOption("#setup-from", "here");
  await click("#setup-pieces [aria-label=Empty]");
  await square("d1");
  await click("#setup-pieces [aria-label=♕]");
  await square("d3");
  await click("#setup .primary");
  await page.locator("#moves > span", { hasText: "…" }).waitFor();
  assert.deepEqual(await moves(page), read.slice(9));
  assert.match(pgn(), /4\. Nxe4 Nf6 \{[^}]*Dd3\} \*.*\[FEN "[^"]* b KQkq - 0 5"\] \[SetUp "1"\] +5\.\.\. e5.*Bd8# 1-0/);
  await goTo(page, 1);
  assert.equal(await page.textContent("#question"), "6. White");
  await press(page, "Enter", "Control+z", "Control+z");
  assert.deepEqual([await moves(page), pgn().includes("FEN")], [read, false]);
});

test("the catalogue opens from the disk, is searched, and plays a game beside its scan", async (t) => {
  const name = "</script><img src=x onerror=alert(1)> Réti";
  const { page, folder } = await start(t, (folder) => {
    run(
      "batch",
      "samples/german.jpg",
      "-o",
      `${folder}/out`,
      "--tag",
      `White=${name}`,
      "--tag",
      "Date=1910",
      "--tag",
      "Event=Café",
    );
    run("batch", "samples/english.jpg", "samples/latin.jpg", "-o", `${folder}/out`, "--tag", "Date=1851");
    return [];
  });
  await page.fill("#filter", "english");
  await press(page, "Enter");
  await page.click("#check");
  await settled(page);
  run("publish", `${folder}/out`, "-o", `${folder}/site`, "--source-tag");
  await page.goto(pathToFileURL(`${folder}/site/index.html`).href);
  const found = async (field, text) => {
    await page.evaluate(() => document.forms[0].reset());
    await (field === "result" ? page.selectOption("select", text) : page.fill(`[name=${field}]`, text));
    return page.locator("#rows td:first-child").allTextContents();
  };
  assert.deepEqual(await found("result", "0-1"), []);
  assert.deepEqual(
    (await found("year", "1800-1899")).map((text) => text.includes("not checked")),
    [false, true],
  );
  for (const search of [
    ["event", "cafe"],
    ["year", "191"],
    ["opening", "caro"],
    ["opening", "b15"],
    ["player", "reti"],
  ])
    assert.deepEqual(
      (await found(...search)).map((text) => text.startsWith(name)),
      [true],
      String(search),
    );

  await page.click("#rows a");
  await page.locator("#unchecked").waitFor();
  const marked = () => page.getAttribute("#scans polygon", "points");
  await page.keyboard.press("ArrowRight");
  const first = await marked();
  await page.click("#last");
  assert.ok(first && first !== (await marked()));
  assert.deepEqual(
    [await page.textContent("#moves [aria-current]"), await page.locator("piece").count()],
    ["11.Bd8#", 26],
  );
  assert.ok(existsSync(`${folder}/site/${await page.getAttribute("#scans image", "href")}`));
  assert.equal(await page.locator("img").count(), 0);
  assert.match(readFileSync(`${folder}/site/games.pgn`, "utf8"), /\[Source "[^"]*samples\/german.jpg"\]/);

  run("publish", `${folder}/out`, "-o", `${folder}/site`, "--no-scans");
  await page.reload();
  await page.locator("#unchecked").waitFor();
  assert.deepEqual([readdirSync(`${folder}/site/catalogue-scans`), await page.isHidden("#scans")], [[], true]);
  assert.doesNotMatch(readFileSync(`${folder}/site/catalogue-games/0.js`, "utf8"), /\.jpg/);
});
