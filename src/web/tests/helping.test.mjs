import assert from "node:assert/strict";

import { inEachBrowser, onEachDevice, projectFile } from "./visit.mjs";

const MARKS = ["#board .highlight", "#board .supposed", "#board .ruled-out"];
const example = (name) => `rules: both\n${projectFile(`puzzles/${name}.txt`).replace(/^rules: .*\n/m, "")}`;

inEachBrowser("hints lead to the solution, one short step at a time, and nothing moves", async (visit) => {
  await visit.send("paste", example("plain-9x9"));
  await visit.sees("Rated");
  const [places, seen] = [await visit.inView("#board", "#hint"), new Set()];
  for (let presses = 0; (await visit.page.locator("#standing").textContent()) !== "Solved!"; presses++) {
    assert.ok(presses < 200);
    await visit.page.locator("#hint").click();
    await visit.settle();
    assert.deepEqual(await visit.inView("#board", "#hint"), places);
    if (await visit.page.locator("#advice").isHidden()) continue;
    await visit.inView("#advice", ...MARKS);
    const [title, text] = await visit.page.locator("#advice > *").allTextContents();
    assert.ok(text.length <= 200 && !/\[\d/.test(text), text);
    if (!seen.has(title)) await visit.shot(`hint-${title.split(" ")[0]}`);
    seen.add(title);
  }
  await visit.inView("#standing");
  await visit.shot("won");
});

onEachDevice("only what is wrong is taken back, with the reason", async (visit) => {
  await visit.send("paste", "A...A\nB...B");
  await visit.drag([0, 0], [0, 1]);
  await visit.drag([0, 4], [0, 3], [1, 3]);
  await visit.press("Hint");
  await visit.sees(/Take back the dotted part of apricot\. Otherwise/);
  await visit.shot("take-back");
  await visit.press("Take back");
  assert.deepEqual(await visit.lines(), ["00 01", "04 03"]);
});

onEachDevice("a hint stays while it is traced", async (visit) => {
  await visit.send("paste", "A...A");
  await visit.press("Hint");
  await visit.sees("has only one way on");
  await visit.drag([0, 0], [0, 1]);
  assert.deepEqual(await visit.lines(), ["00 01"]);
  await visit.press("Draw it");
  await visit.sees("Solved!");
});

onEachDevice("every step of an explanation is in view with its cells, also when zoomed in", async (visit) => {
  await visit.send("paste", example("plain-12x12"));
  await visit.tab("Explain");
  await visit.sees(/Step 1 of \d+: /);
  const [places, titles] = [await visit.inView("#board", "#next-step"), []];
  while (titles.at(-1) !== "Solved") {
    assert.ok(titles.length < 400);
    if (titles.length === 100) await visit.pinch([5, 5]);
    await visit.page.evaluate(() => document.getElementById("next-step").click());
    assert.deepEqual(
      (await visit.inView("#board", "#next-step", "#explain-panel .words", ...MARKS)).slice(0, 2),
      places,
    );
    const title = (await visit.page.locator("#step-title").textContent()).replace(/^Step.*: /, "");
    if (/, \d/.test(title) && !titles.includes(title)) await visit.shot(`walk-${title.replace(/\W+/g, "-")}`);
    titles.push(title);
  }
  assert.equal(titles.filter((title) => title.startsWith("Blocked turn, 1 of")).length, 1);
  assert.ok(titles.filter((title) => title === "Blocked turn").length > 1);
  assert.equal(await visit.count(".pipe:not(.casing)"), 144 - (await visit.count(".dot")) / 2);
});

onEachDevice("a pinch zooms in every mode, and draws nothing", async (visit) => {
  await visit.send("paste", example("plain-14x14"));
  const before = await visit.work();
  const cell = async () =>
    (
      await visit.locate([
        [0, 0],
        [0, 1],
      ])
    ).reduce((one, other) => other.x - one.x);
  for (const tab of ["Play", "Solve", "Explain", "Edit"]) {
    await visit.tab(tab);
    await visit.settle();
    const whole = await cell();
    await visit.pinch([6, 6]);
    assert.ok((await cell()) > 1.5 * whole, tab);
    assert.deepEqual(await visit.work(), before);
    if (tab === "Edit") await visit.shot("zoomed");
    else await visit.press("Fit");
  }
  await visit.tool("Hole");
  await visit.drag([6, 7]);
  assert.deepEqual((await visit.work()).draft.holes, [[6, 7]]);
});

onEachDevice("large text fits", async (visit) => {
  await visit.page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
  for (const [tab, control] of [
    ["Edit", "#clear"],
    ["Solve", "#count"],
    ["Explain", "#next-step"],
    ["Play", "#hint"],
  ]) {
    await visit.tab(tab);
    await visit.settle();
    await visit.inView("#board", "#open", "#explain-tab", control);
    await visit.shot(`large-${tab}`);
  }
  await visit.press("New");
  assert.ok(await visit.page.locator("#open-dialog").evaluate((box) => box.scrollWidth <= box.clientWidth));
});

const SIDEWAYS = { sideways: { viewport: { width: 667, height: 375 }, hasTouch: true, isMobile: true } };

onEachDevice(
  "the controls fit a phone that is turned",
  async (visit) => {
    for (const [tab, control] of [
      ["Edit", "#clear"],
      ["Explain", "#next-step"],
      ["Play", "#hint"],
    ]) {
      await visit.tab(tab);
      await visit.inView("#board", control);
      await visit.shot(tab);
    }
  },
  SIDEWAYS,
);
