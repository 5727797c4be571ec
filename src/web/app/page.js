// What only the app's page has: a sample, a workspace as one file, erasing, and working offline.

import { busy, part, save } from "../dom.js";
import { say } from "../language.js";
import { send } from "../uploads.js";
import { ask } from "./link.js";

/** @type {() => Promise<void>} */
async function trySample() {
  const photo = await (await fetch(new URL("sample.jpg", import.meta.url))).blob();
  await send([["", new File([photo], "sample.jpg")]]);
}

/** @type {() => Promise<void>} */
async function saveWorkspace() {
  /** @type {Blob} */
  const archive = await ask({ ask: "save" });
  save(new File([archive], `scoresheet-${new Date().toISOString().slice(0, 10)}.zip`, { type: "application/zip" }));
}

part("sample").onclick = () => busy(trySample());
part("save").onclick = () => busy(saveWorkspace());
part("erase").onclick = () =>
  confirm(say("Delete all games and photos from this browser?")) && busy(ask({ ask: "erase" }));
// A first visit has something to read while the reader loads.
if (!location.hash) part("list").hidden = false;
// The worker has put the large files into the cache by then, so they are fetched only once.
ask({ ask: "waiting" })
  .then(() => navigator.serviceWorker?.register("offline.js"))
  .catch(() => undefined);
