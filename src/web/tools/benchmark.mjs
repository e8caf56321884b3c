// Measures the built page: its size, its speed beside the native program, and its longest frame during a hard search.
// The argument is a file of boards, by default the project's own 15×15 suite.

import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";

import { HARD_TO_COUNT, launch } from "./browser.mjs";
import { ROOT, serve } from "./site.mjs";

const ROUNDS = 31;
const COPIES = 20;
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const file = process.argv[2]
  ? resolve(process.env.INIT_CWD ?? "", process.argv[2])
  : join(ROOT, "puzzles/suite-15x15.txt");
if (!process.env.FLOWSAT) execFileSync("cargo", ["build", "--release"], { cwd: ROOT, stdio: "inherit" });
const program = process.env.FLOWSAT ?? join(ROOT, "target/release/flowsat");
const boards = execFileSync(program, ["convert", file, "--to", "json"], { encoding: "utf8" }).trim().split("\n");

/** The seconds to read, solve and write the boards. The file is given many times, so that starting up hardly counts. */
function native() {
  const [flags, start] = [["--covers_board", "--no_zigzag", "--jobs", "1", "--format", "json"], performance.now()];
  execFileSync(program, [...Array(COPIES).fill(file), ...flags], { stdio: "ignore" });
  return (performance.now() - start) / 1000 / COPIES;
}

let sent = 0;
const [site, browser] = [await serve({ onSent: (bytes) => (sent += bytes) }), await launch()];
const page = await browser.newPage();
await page.goto(site.address);
await page.evaluate(() => navigator.serviceWorker.ready);
console.log(`First load: ${sent} bytes, compressed`);

// The time is that of the page's own worker, from the request as JSON to the reply as objects.
await page.evaluate(async (boards) => {
  const [module, worker] = [await WebAssembly.compileStreaming(fetch("flowsat.wasm")), new Worker("search.js")];
  const all = (jobs) =>
    new Promise((resolve) => {
      const replies = [];
      worker.onmessage = ({ data }) =>
        data.reply &&
        replies.push({ ...data.reply.ok, isFound: !!data.reply.ok, milliseconds: data.milliseconds }) === jobs.length &&
        resolve(replies);
      jobs.forEach((job) => worker.postMessage({ module, ...job }));
    });
  const readings = await all(
    boards.map((text) => ({ request: { read: { index: 0 } }, file: new TextEncoder().encode(text) })),
  );
  const rules = { covers_board: true, no_zigzag: true };
  const jobs = readings.map(({ draft }) => ({
    request: { ask: { work: { draft, rules, lines: [] }, question: { kind: "solve" }, seconds: 60 } },
  }));
  window.solveAll = async () => {
    const replies = await all(jobs);
    if (!replies.every((reply) => reply.isFound)) throw new Error("A board was not solved.");
    return replies.reduce((sum, reply) => sum + reply.milliseconds, 0) / 1000;
  };
}, boards);
const [own, theirs] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  own.push(await page.evaluate(() => window.solveAll()));
  theirs.push(native());
}
const each = (seconds) => `${((1000 * seconds) / boards.length).toFixed(3)} ms`;
console.log(
  `A board: ${each(median(own))} in the page, ${each(median(theirs))} native, ratio ${(median(own) / median(theirs)).toFixed(2)}`,
);
console.log(`In the page's first round: ${each(own[0])}`);

await page.goto(`${site.address}#${new URLSearchParams({ v: "1", rules: "", board: HARD_TO_COUNT })}`);
await page.getByText("Several solutions").waitFor();
await page.getByRole("tab", { name: "Solve" }).click();
await page.getByText("Solution 1").waitFor();
await page.getByRole("button", { name: "Count all" }).click();
const longest = await page.evaluate(async () => {
  const times = [];
  while (times.length < 180) times.push(await new Promise(requestAnimationFrame));
  return Math.max(...times.slice(1).map((time, index) => time - times[index]));
});
await page.getByText("Counting: place").waitFor();
console.log(`Longest of 180 frames during a hard count: ${longest.toFixed(0)} ms`);
await Promise.all([browser.close(), site.stop()]);
