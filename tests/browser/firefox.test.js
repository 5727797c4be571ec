import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { host } from "./phone.js";

test("Firefox reads the sample, and has its game after a reload with the host gone", async (t) => {
  const executablePath = execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], {
    encoding: "utf8",
  }).trim();
  const [site, browser] = [await host(), await puppeteer.launch({ browser: "firefox", executablePath })];
  t.after(() => (site.close(), browser.close()));
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const moves = async () => {
    await page.waitForSelector("#moves button");
    return page.$$eval("#moves button", (buttons) => buttons.map((button) => button.textContent));
  };
  await page.setViewport({ width: 390, height: 700 });
  await page.goto(site.address);
  await page.waitForSelector('body[aria-busy="false"]');
  await page.click("#sample");
  const read = await moves();
  assert.deepEqual([...read.slice(0, 4), ...read.slice(-2)], ["e4", "e5", "f4", "exf4", "Be7#", "1-0"]);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await page.reload();
  assert.deepEqual(await moves(), read);
});
