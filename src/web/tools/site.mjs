// Where the built page is, and a small static server for it.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const SITE = join(ROOT, "target/site");

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves the page under `prefix` on this machine alone. Like many hosts, it redirects `index.html` to its folder. `onSent` is told the size of each body. */
export async function serve({ port = 0, prefix = "/", onSent = () => {} } = {}) {
  const files = new Map(readdirSync(SITE).map((name) => [prefix + name, gzipSync(readFileSync(join(SITE, name)))]));
  const server = createServer((request, response) => {
    if (request.url === `${prefix}index.html`) return response.writeHead(308, { Location: prefix }).end();
    const path = request.url.split("?")[0].replace(/\/$/, "/index.html");
    const body = files.get(path);
    if (!body) return response.writeHead(404).end("Not found");
    const tag = `"${createHash("sha256").update(body).digest("hex")}"`;
    if (request.headers["if-none-match"] === tag) return response.writeHead(304, { ETag: tag }).end();
    onSent(body.length);
    const type = TYPES[extname(path)] ?? "text/plain";
    return response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip", ETag: tag }).end(body);
  });
  await new Promise((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { address: `http://localhost:${server.address().port}${prefix}`, stop };
}
