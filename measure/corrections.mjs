// Times corrections in the review, from the key to the screen, in Chromium. Run it on an idle machine.
//
// In each real photo's game, the true move is typed at the first places that are wrong or in doubt.
//
//     node measure/corrections.mjs [MILLISECONDS]     how long the user looks at the ink first; 1,500 if not given

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename } from "node:path";
import { goTo, launch, moves, press, serve, settled } from "../tests/browser/driver.js";
import { devPhotos } from "./photos.mjs";

const PER_GAME = 4;
const LOOK = Number(process.argv[2] ?? 1500);

function watch() {
  window.shown = new Promise((done) => {
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { capture: true, once: true });
    new MutationObserver(() => {
      if (document.body.ariaBusy === "false") requestAnimationFrame(() => done(performance.now() - pressed));
    }).observe(document.body, { attributeFilter: ["aria-busy"] });
  });
}

const [browser, times] = [await launch(), { all: [], accepted: [], changed: [] }];
for (const { photo, truth } of devPhotos()) {
  const folder = mkdtempSync(`${tmpdir()}/corrections-`);
  const [server, page] = [
    await serve(folder, photo),
    await browser.newPage({ viewport: { width: 1400, height: 900 } }),
  ];
  await page.goto(server.address);
  await settled(page);
  if (await page.locator("#game").isHidden()) await press(page, "Enter");
  const own = [];
  for (let ply = -1; own.length < PER_GAME;) {
    const read = await moves(page);
    const doubts = await page.locator("#moves button").evaluateAll((all) => all.map((it) => it.matches(".doubt")));
    ply = truth.findIndex((san, at) => at > ply && at <= read.length && (doubts[at] || read[at] !== san));
    if (ply < 0) break;
    await goTo(page, ply);
    await page.waitForTimeout(LOOK);
    await press(page, ...truth[ply]);
    await page.evaluate(watch);
    await press(page, "Enter");
    own.push(Math.round(await page.evaluate(() => window.shown)));
    for (const kind of ["all", read[ply] === truth[ply] ? "accepted" : "changed"]) times[kind].push(own.at(-1));
  }
  console.log(`${basename(photo)}: ${own.join(" ")}`);
  await page.close();
  await server.kill();
  rmSync(folder, { recursive: true });
}
await browser.close();
for (const [kind, own] of Object.entries(times)) {
  own.sort((a, b) => a - b);
  console.log(`${kind}, ${own.length}: median ${own[own.length >> 1]} ms, slowest ${own.at(-1)} ms`);
}
