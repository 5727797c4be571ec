// The app on a plain web host, and a phone looking at it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, resolve } from "node:path";
import { ROOT, settled } from "./driver.js";

export const SITE = `${ROOT}target/site`;
const PATH = "/some/club/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** It sends no header but the type of a page, a script or a style. `rewrite` can change paths and files. */
export async function host() {
  const site = { requests: [], rewrite: { path: (path) => path, text: (text) => text } };
  const server = createServer((request, response) => {
    site.requests.push(`${request.method} ${request.url}`);
    const path = site.rewrite.path(request.url).replace(PATH, "").replace(/^$/, "index.html");
    try {
      const bytes = readFileSync(`${SITE}/${path.replaceAll("..", "")}`);
      const type = TYPES[extname(path)];
      response
        .writeHead(200, type && { "content-type": type })
        .end(path.includes("/") ? bytes : site.rewrite.text(String(bytes)));
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.address = `http://127.0.0.1:${server.address().port}${PATH}`;
  site.close = () => (server.close(), server.closeAllConnections());
  return site;
}

export const PHONE = { viewport: { width: 390, height: 700 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** It fails the test on any error, and on any request of the page or its workers that leaves the app's folder. */
export async function visit(t, browser, options = {}, prepare = async () => {}) {
  const [site, context, faults] = [await host(), await browser.newContext({ ...PHONE, ...options }), []];
  const seen = [];
  context.setDefaultTimeout(90_000);
  context.on("request", (request) => seen.push(request.url()));
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (line) => line.text().includes("Content Security") && faults.push(line.text()));
  t.after(async () => {
    await context.close();
    site.close();
    assert.ok(
      seen.some((url) => url.endsWith(".wasm")),
      "the worker's requests are seen",
    );
    const foreign = seen.filter((url) => !url.startsWith(site.address) && !/^(data|blob):/.test(url));
    assert.deepEqual([...faults, ...foreign, ...site.requests.filter((line) => !line.startsWith("GET "))], []);
  });
  const page = await context.newPage();
  await prepare(page, site);
  await page.goto(site.address);
  await settled(page);
  return { page, site, context };
}

export async function tap(page, selector) {
  await page.locator(selector).first().tap();
  await settled(page);
}

/** The page is not yet busy when a link has been tapped, so this waits for the list itself. */
export async function goHome(page) {
  await page.locator("#home").tap();
  await page.locator("#list").waitFor();
  await settled(page);
}

/** Taps a button that asks for files, and gives it some. */
export async function give(page, selector, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.locator(selector).tap()]);
  await chooser.setFiles(files.map((file) => resolve(ROOT, file)));
  await settled(page);
}
