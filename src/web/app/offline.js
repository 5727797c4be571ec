// The service worker. It keeps one release's files, so that the app starts with no network.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** `../build` names the release's folder here. That is the cache's name too. */
const HOME = new URL("RELEASE/", scope).href;

/** @type {() => Promise<void>} */
async function install() {
  const cache = await caches.open(HOME);
  const paths = ["files.json", ...Object.keys(await (await fetch(`${HOME}files.json`)).json())];
  await Promise.all(paths.map(async (path) => (await cache.match(HOME + path)) ?? cache.add(HOME + path)));
  await cache.addAll([scope, `${scope}manifest.json`].map((url) => new Request(url, { cache: "reload" })));
  // While a host changes over, it may still give the page of another release.
  if (!(await (await cache.match(scope))?.text())?.includes("RELEASE/"))
    throw new Error("the page is of another release");
  await worker.skipWaiting();
}

/** @type {() => Promise<void>} */
async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(`${scope}release-`) && name !== HOME);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @type {(request: Request) => Promise<Response>} */
async function serve(request) {
  const url = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  return (await caches.match(url, { cacheName: HOME, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(serve(event.request)));
