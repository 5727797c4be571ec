// A review server, and Chromium looking at it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const BINARY = process.env.SCORESHEET_BINARY ?? `${ROOT}target/release/scoresheet`;
export const SAMPLES = ["english", "german", "latin", "latin-running", "russian-front", "russian-back"].map(
  (name) => `${ROOT}samples/${name}.jpg`,
);

export function launch() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args });
}

export async function serve(workspace, ...inputs) {
  const child = spawn(BINARY, ["review", "--no-open", "-q", ...(workspace ? ["-o", workspace] : []), ...inputs], {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(child.stdout, "data");
  const exited = once(child, "exit");
  return { address: String(line).trim(), kill: () => (child.kill("SIGKILL"), exited) };
}

/** Waits until the page has done all that it was told. */
export const settled = (page) => page.waitForSelector('body[aria-busy="false"]');

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

export const moves = (page) => page.locator("#moves button:not(.end)").allTextContents();

export async function goTo(page, ply) {
  await page.locator("#moves button").nth(ply).click();
  await settled(page);
}
