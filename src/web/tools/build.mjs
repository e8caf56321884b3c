// Builds the page into a folder of static files, which name each other by relative paths alone.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

import { ROOT, SITE } from "./site.mjs";

const TARGET = "wasm32-unknown-unknown";
const BUILT = join(ROOT, "target/wasm");
const source = (path) => join(ROOT, "src/web", path);
const options = {
  bundle: true,
  minify: true,
  target: "es2022",
  outdir: SITE,
  entryNames: "[name]",
  loader: { ".txt": "text" },
};

try {
  const flags = ["--locked", "--package", "flowsat-web", "--profile", "web", "--target", TARGET, "--target-dir", BUILT];
  execFileSync("cargo", ["build", ...flags], { cwd: ROOT, stdio: "inherit" });
} catch {
  console.error(`The engine did not build. It needs Rust with its WebAssembly target: rustup target add ${TARGET}`);
  process.exit(1);
}
rmSync(SITE, { recursive: true, force: true });
mkdirSync(SITE, { recursive: true });
copyFileSync(join(BUILT, TARGET, "web/flowsat_web.wasm"), join(SITE, "flowsat.wasm"));
for (const name of ["index.html", "icon.svg"]) copyFileSync(source(`page/${name}`), join(SITE, name));
await build({ ...options, entryPoints: ["page/main.ts", "page/style.css", "workers/search.ts"].map(source) });

const files = readdirSync(SITE).sort();
const version = files
  .reduce((hash, name) => hash.update(readFileSync(join(SITE, name))), createHash("sha256"))
  .digest("hex");
const define = { FILES: JSON.stringify(files), VERSION: JSON.stringify(version) };
await build({ ...options, entryPoints: [source("workers/offline.ts")], define });
console.log(`The page is in ${SITE}`);
