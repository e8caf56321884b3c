// Keeps the page's files, so that it works offline. A new version takes over once every tab of the old one is closed,
// so that no tab ever mixes the two.

declare const self: ServiceWorkerGlobalScope;
/** The build gives these. */
declare const FILES: string[];
declare const VERSION: string;

// One host may serve several copies of the page.
const prefix = `flowsat ${self.registration.scope} `;
const name = prefix + VERSION;

async function keepFiles() {
  const cache = await caches.open(name);
  const keep = async (file: string) => {
    const response = await fetch(file, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${file} is missing.`);
    // A browser refuses to open a page from a response that was redirected, and a copy was not.
    await cache.put(file, new Response(await response.blob(), response));
  };
  await Promise.all(FILES.map(keep));
}

async function takeOver() {
  const old = (await caches.keys()).filter((other) => other.startsWith(prefix) && other !== name);
  await Promise.all(old.map((other) => caches.delete(other)));
  await self.clients.claim();
}

async function respond(request: Request) {
  const address = request.url.split(/[?#]/)[0] === self.registration.scope ? "index.html" : request;
  return (await caches.match(address, { cacheName: name, ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepFiles()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

export {};
