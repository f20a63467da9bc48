// The service worker: it stores all the page's files, or none, and answers from those.
// site.py writes VERSION and FILES above this.
const PREFIX = `wordmote ${registration.scope} `, CACHE = PREFIX + VERSION;

oninstall = event => event.waitUntil((async () => {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map(file => new Request(file == "index.html" ? "." : file, { cache: "no-cache" })));
  await skipWaiting();
})());

onactivate = event => event.waitUntil((async () => {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name != CACHE) await caches.delete(name);
  await clients.claim();
})());

onfetch = event => {
  const url = event.request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  const stored = caches.match(url, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  event.respondWith(stored.then(response => response ?? fetch(event.request)));
};
