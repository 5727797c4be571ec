// What each test starts from.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, resolve } from "node:path";
import { after, before } from "node:test";
import { ROOT, launch, serve, settled } from "./driver.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** A page on a new workspace. It fails the test on any error, and on any request to another address. */
export async function start(t, prepare = () => []) {
  const folder = mkdtempSync(`${tmpdir()}/review-`);
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const faults = [];
  const desk = { page, folder, pgn: () => readFileSync(`${folder}/out/games.pgn`, "utf8").replaceAll("\n", " ") };
  desk.open = async (...inputs) => {
    desk.server = await serve(`${folder}/out`, ...inputs);
    await page.goto(desk.server.address);
    await settled(page);
  };
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.text().includes("Content Security") && faults.push(line.text()));
  page.on(
    "request",
    (request) => /^(http:\/\/127\.0\.0\.1|file|data|blob):/.test(request.url()) || faults.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    await desk.server.kill();
    rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  await desk.open(...prepare(folder));
  return desk;
}

export async function drop(page, file) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [basename(file), [...readFileSync(resolve(ROOT, file))]],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await settled(page);
}
