// Reads the real photos in the app in Chromium, beside the program on one core: moves, time and memory.
//
//     node measure/app.mjs [PHOTO...]        every `wild` and `rough` sheet of one page, if none is given

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { BINARY, launch, moves, settled } from "../tests/browser/driver.js";
import { PHONE, give, host } from "../tests/browser/phone.js";
import { devPhotos } from "./photos.mjs";

async function timed(work) {
  const start = performance.now();
  return [await work(), (performance.now() - start) / 1000];
}

/** The most memory that any of the browser's pages has held, in MB. Linux alone tells it. */
async function peak(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const status = ({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1] / 1000;
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(status));
}

const [site, browser, ratios] = [await host(), await launch(), []];
let [differing, sure] = [0, 0];
for (const photo of process.argv.length > 2 ? process.argv.slice(2) : devPhotos().map(({ photo }) => photo)) {
  const options = { env: { RAYON_NUM_THREADS: "1" }, maxBuffer: 1 << 26 };
  const [native, nativeTime] = await timed(
    () => JSON.parse(execFileSync(BINARY, ["read", "-q", "--format=json", photo], options)).moves,
  );
  // Each photo is the first of its visit, when nothing has been compiled or planned yet.
  const page = await browser.newPage({ ...PHONE, serviceWorkers: "block" });
  page.setDefaultTimeout(300_000);
  await page.goto(site.address);
  await settled(page);
  const [, time] = await timed(() => give(page, "#camera", photo));
  const [read, doubts] = [
    await moves(page),
    await page.locator("#moves button").evaluateAll((all) => all.map((it) => it.matches(".doubt"))),
  ];
  const plies = [...Array(Math.max(read.length, native.length)).keys()].filter((ply) => read[ply] !== native[ply]?.san);
  differing += plies.length;
  sure += plies.filter((ply) => read[ply] && native[ply] && !doubts[ply] && !native[ply].doubtful).length;
  ratios.push(time / nativeTime);
  await page.evaluate(() => new Promise((done) => setTimeout(done, 1500)));
  const figures = `${time.toFixed(1)} s, ${ratios.at(-1).toFixed(1)} times native, ${Math.round(await peak(browser))} MB`;
  console.log(`${basename(photo)}: ${plies.length} of ${native.length} moves differ, ${figures}`);
  await page.close();
}
await browser.close();
site.close();
ratios.sort((a, b) => a - b);
const [median, most] = [ratios[ratios.length >> 1], ratios.at(-1)].map((ratio) => ratio.toFixed(1));
console.log(
  `${ratios.length} photos: ${differing} moves differ, ${sure} of them in doubt in neither; ${median} times native, ${most} at most`,
);
process.exitCode = Number(sure > 0);
