// The app, on a phone and by touch alone.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { SAMPLES, launch, moves, serve, settled } from "./driver.js";
import { SITE, give, goHome, tap, visit } from "./phone.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const isInstalled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

async function downloaded(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator(selector).tap()]);
  return download;
}

test("a first visit leads from the sample to the game's file, all on one screen", async (t) => {
  const { page, site } = await visit(t, browser);
  assert.ok(await page.getByText("Nothing is uploaded").isVisible());
  await tap(page, "#sample");
  await tap(page, "#panes [value=game]");
  await tap(page, "#moves button >> nth=4");
  const boxes = await Promise.all(
    ["#ink canvas", "cg-board", "#choices", "#panes"].map((it) => page.locator(it).boundingBox()),
  );
  boxes.forEach((box, at) =>
    assert.ok(box.y + box.height <= (boxes[at + 1]?.y ?? 700) + 1 && box.x + box.width <= 390),
  );
  assert.ok(boxes[1].width > 280);
  for (const button of await page.locator("button:visible").all()) {
    const { width, height } = await button.boundingBox();
    assert.ok(width >= 44 && height >= 44, await button.textContent());
  }
  while (!(await page.isVisible("#download"))) await tap(page, "#choices .primary");
  const pgn = readFileSync(await (await downloaded(page, "#download")).path(), "utf8");
  assert.match(pgn, /Anderssen[^]*1\. e4 e5 2\. f4 exf4[^]*Be7# 1-0/);
  assert.match(await page.getAttribute("#lichess", "href"), /pgn\/e4_e5_f4_exf4/);

  await isInstalled(page);
  const fetched = site.requests
    .filter((line) => !line.endsWith(".js") && !line.endsWith(".css"))
    .map((line) => line.replace(/.*club\//, ""));
  const size = [
    ...fetched.filter(Boolean),
    ...readdirSync(SITE, { recursive: true }).filter((it) => /\.(js|css|html)$/.test(it)),
  ]
    .map((path) => gzipSync(readFileSync(`${SITE}/${path}`)).length)
    .reduce((sum, length) => sum + length);
  assert.ok(size < 20e6, `${size} bytes`);
  const cdp = await page.context().newCDPSession(page);
  const { installabilityErrors } = await cdp.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.map(({ errorId }) => errorId).filter((id) => id !== "in-incognito"),
    [],
  );
});

test("it works with its host gone, and keeps games and photos over a reload and an update", async (t) => {
  const { page, site, context } = await visit(t, browser);
  await isInstalled(page);
  await give(page, "#camera", "samples/latin.jpg");
  await page.locator("#typed").fill("Nf3");
  await page.locator("#previous").tap();
  await page.locator("#typed").fill("Qf3");
  await page.keyboard.press("Enter");
  await settled(page);
  const corrected = await moves(page);
  assert.equal(corrected[6], "Qf3");

  const release = readdirSync(SITE).find((name) => name.startsWith("release-"));
  site.rewrite = {
    path: (path) => path.replace("release-2", release),
    text: (text) => text.replaceAll(release, "release-2"),
  };
  await page.evaluate(async () => {
    const changed = new Promise((done) => (navigator.serviceWorker.oncontrollerchange = done));
    await (await navigator.serviceWorker.ready).update();
    await changed;
  });
  site.close();
  await context.setOffline(true);
  await page.reload();
  await settled(page);
  assert.match(await page.getAttribute("link[href$='style.css']", "href"), /^release-2\//);
  assert.deepEqual(await page.evaluate(() => caches.keys()), [`${site.address}release-2/`]);
  assert.deepEqual(await moves(page), corrected);
  await tap(page, "#panes [value=sheet]");
  await tap(page, "#turn");
  assert.deepEqual([await page.textContent("#saved"), await page.isHidden("#message")], ["Saved", true]);
  await goHome(page);
  await give(page, "#add", "samples/german.jpg");
  assert.equal((await moves(page)).at(-1), "Bd8#");
});

test("the back and the other sheet are added, and the saved workspace opens on a computer and here", async (t) => {
  const { page, context, site } = await visit(t, browser);
  await give(page, "#camera", "samples/russian-front.jpg");
  const front = await moves(page);
  await tap(page, "#panes [value=game]");
  await give(page, "#add-back", "samples/russian-back.jpg");
  assert.ok(front.length === 40 && (await moves(page)).at(-1) === "Rh3");
  await goHome(page);
  await give(page, "#add", "samples/english.jpg");
  await tap(page, "#panes [value=game]");
  await give(page, "#add-copy", "samples/english-copy.jpg");
  await tap(page, "#panes [value=sheet]");
  assert.deepEqual(await page.locator("#tabs button").allTextContents(), ["Sheet", "Other sheet"]);

  const look = () => page.locator("#sheet").screenshot();
  const cdp = await context.newCDPSession(page);
  const looks = [await look()];
  for (const fingers of [
    [
      [150, 300],
      [240, 300],
    ],
    [[150, 300]],
  ]) {
    for (const [type, spread] of [
      ["touchStart", 0],
      ["touchMove", 30],
      ["touchMove", 60],
    ]) {
      const touchPoints = fingers.map(([x, y], id) => ({ x: x + (id ? spread : -spread), y, id }));
      await cdp.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await cdp.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    looks.push(await look());
  }
  assert.ok(!looks[0].equals(looks[1]) && !looks[1].equals(looks[2]), "a pinch and a drag move the sheet");

  const other = await context.newPage();
  await other.goto(site.address);
  await settled(other);
  await tap(page, "#panes [value=game]");
  await tap(page, "#check");
  await other.getByText("1 of 2 games checked").waitFor();
  await other.close();

  const folder = mkdtempSync(`${tmpdir()}/saved-`);
  t.after(() => rmSync(folder, { recursive: true }));
  await goHome(page);
  const pgn = readFileSync(await (await downloaded(page, "#download-all")).path(), "utf8");
  await (await downloaded(page, "#save")).saveAs(`${folder}/saved.zip`);
  const server = await serve(undefined, `${folder}/saved.zip`);
  t.after(server.kill);
  const unpacked = `${folder}/${readdirSync(folder).find((name) => name.startsWith("saved-"))}`;
  assert.equal(readFileSync(`${unpacked}/games.pgn`, "utf8"), pgn);
  assert.equal(readFileSync(`${unpacked}/report.csv`, "utf8").match(/"read"/g).length, 4);

  page.on("dialog", (dialog) => dialog.accept());
  await tap(page, "#show-keys");
  await page.locator("#erase").tap();
  await page.locator("#sample").waitFor();
  await settled(page);
  await give(page, "#add", `${folder}/saved.zip`);
  assert.equal(await page.textContent("#totals"), "1 of 2 games checked");
  assert.equal(readFileSync(await (await downloaded(page, "#download-all")).path(), "utf8"), pgn);
});

test("a poor photo is told at once, in German, and taken again", async (t) => {
  const { page } = await visit(t, browser, { locale: "de-AT" });
  assert.equal((await page.textContent("#camera")).trim(), "Foto aufnehmen");
  await give(page, "#camera", "tests/data/empty-form.jpg");
  assert.match(await page.textContent("#refused"), /keine Züge/);
  await give(page, "#camera", "tests/data/blurred.jpg");
  assert.ok(await page.getByText("das Bild ist unscharf").last().isVisible());
  await give(page, "#retake", "samples/german.jpg");
  assert.deepEqual([(await moves(page)).at(-1), await page.isHidden("#retake")], ["Bd8#", true]);
  await goHome(page);
  assert.equal(await page.textContent("#totals"), "0 von 1 Partie geprüft");
});

test("full storage is told, and a reading that a reload cut short goes on", async (t) => {
  const { page, site } = await visit(t, browser);
  await isInstalled(page);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.locator("#add").tap()]);
  // The page shows its progress only now and then, so on a fast machine a short reading would pass unseen.
  await chooser.setFiles(SAMPLES);
  await page.getByText(/Read [1-5] of 6 files/).waitFor();
  await page.reload();
  await settled(page);
  assert.equal(await page.textContent("#totals"), "0 of 5 games checked");

  const full = await visit(t, browser, {}, async (page, { address }) => {
    const cdp = await page.context().newCDPSession(page);
    await cdp.send("Storage.overrideQuotaForOrigin", { origin: new URL(address).origin, quotaSize: 30_000 });
  });
  assert.notEqual(full.site.address, site.address);
  await give(full.page, "#camera", "samples/german.jpg");
  assert.match(await full.page.textContent("#trouble"), /storage is full/);
  await tap(full.page, "#choices .primary");
  assert.equal(await full.page.textContent("#saved"), "Not saved");
});

test("refused storage is told, and a sheet is still read", async (t) => {
  const refuse = `for (const name of ["indexedDB", "caches", "localStorage"])
    Object.defineProperty(globalThis, name, { get() { throw new DOMException("refused", "SecurityError"); } });`;
  const { page } = await visit(t, browser, { serviceWorkers: "block" }, async (page) => {
    await page.addInitScript(refuse);
    await page.context().route("**/storage.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: refuse + (await response.text()) });
    });
  });
  await give(page, "#camera", "samples/latin.jpg");
  assert.match(await page.textContent("#trouble"), /refuses to store/);
  assert.equal((await moves(page)).at(-1), "Qxf7#");
});
