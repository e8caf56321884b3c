import assert from "node:assert/strict";

import { HARD_TO_COUNT } from "../tools/browser.mjs";
import { inEachBrowser, onEachDevice, projectFile } from "./visit.mjs";

inEachBrowser("solutions are stepped through and counted under each rule", async (visit) => {
  await visit.send("paste", projectFile("puzzles/example.txt"));
  await visit.tab("Solve");
  await visit.sees("No Solutions");
  await visit.setRules(false, false);
  const seen = new Set();
  for (let number = 1; number <= 6; number++) {
    await visit.sees(`Solution ${number}`);
    seen.add(await visit.page.locator("#board").innerHTML());
    if (number < 6) await visit.press("Next");
  }
  await visit.sees("Solution 6 of 6");
  assert.equal(seen.size, 6);
  await visit.shot("solutions");
  for (const [covers, noZigzag, count] of [
    [true, false, 1],
    [false, true, 4],
  ]) {
    await visit.setRules(covers, noZigzag);
    await visit.sees("Solution 1");
    await visit.press("Count all");
    await visit.sees(`Exactly ${count} under`);
  }
});

inEachBrowser("a board is played by dragging, over bridges and through warps", async (visit) => {
  await visit.send("paste", projectFile("puzzles/bridges-5x5.txt"));
  await visit.drag([0, 0], [0, 4], [1, 4]);
  await visit.drag([2, 2], [0, 2], [0, 4], [3, 4], [3, 3]);
  await visit.sees("1 of 4 pairs joined");
  await visit.shot("playing");
  await visit.drag([0, 1], [1, 1], [1, 3], [2, 3]);
  await visit.drag([1, 0], [2, 0], [2, 1], [3, 1], [3, 2]);
  await visit.drag([4, 4], [4, 0], [3, 0]);
  await visit.sees("Solved!");
  await visit.shot("solved");
  await visit.send("paste", "4 2\nwarps: rows 1\nB..B\nA..A");
  await visit.drag([1, 0], [1, -0.9]);
  await visit.keys("ArrowUp Enter ArrowLeft ArrowLeft ArrowLeft Enter");
  await visit.sees("All pairs are joined, but the board is not yet filled");
});

onEachDevice("a drag past the rim follows the edge, and a warp stays taken", async (visit) => {
  await visit.send("paste", "rules: none\nwarps: all\nA...A\nB...B\n.....");
  await visit.sees("Arrows lead to the far side");
  await visit.drag([0, 0], [-0.55, 0.4], [-0.9, 1.5], [-0.9, 3]);
  assert.deepEqual(await visit.lines(), ["00 01 02 03"]);
  await visit.drag([1, 0], [2, 0], [2, -0.9], [2, 0], [2, 2], [1, 0]);
  assert.deepEqual(await visit.lines(), ["00 01 02 03", "10 20 24"]);
  await visit.shot("warp");
  await visit.tab("Edit");
  await visit.tool("Hole");
  await visit.drag([2, 1], [2, 0], [2, -0.9]);
  assert.deepEqual((await visit.work()).draft.holes.map(String), ["2,1", "2,0"]);
});

onEachDevice("loose pieces and crosses are drawn, kept and judged", async (visit) => {
  await visit.send("paste", "A...A\nB...B");
  await visit.drag([0, 2], [0, 3]);
  await visit.press("× Rule out");
  await visit.drag([1, 1.5]);
  await visit.drag([0.5, 1]);
  await visit.shot("crosses");
  await visit.reload();
  assert.deepEqual([await visit.lines(), await visit.pieces(".crossed")], [["02 03"], 4]);
  await visit.press("Hint");
  await visit.sees("Take back the marked cross");
  await visit.press("Take back");
  assert.deepEqual((await visit.work()).crosses.flat().map(String).sort(), ["0,1", "1,1"]);
  await visit.drag([0, 0], [0, 2]);
  assert.deepEqual(await visit.lines(), ["00 01 02 03"]);
});

onEachDevice("a long search shows progress and outlives a change of tab", async (visit) => {
  await visit.send("paste", `rules: none\n${HARD_TO_COUNT}`);
  await visit.tab("Solve");
  await visit.sees("Solution 1");
  await visit.press("Count all");
  await visit.sees(/Counting: place \d+ of 600/);
  await visit.shot("counting");
  await visit.tab("Explain");
  await visit.download("Puzzle text");
  await visit.sees("Step 1 of");
  await visit.sees("Counting: place");
});

onEachDevice("a long search ends by a button, an edit or its limit", async (visit) => {
  await visit.send("paste", HARD_TO_COUNT);
  await visit.setRules(false, false);
  await visit.tab("Solve");
  await visit.sees("Solution 1");
  await visit.press("Count all");
  await visit.sees(/Counting: place \d+ of 600/);
  await visit.page.locator("#task-meters button").filter({ visible: true }).click();
  await visit.sees("Not Decided: cancelled");
  await visit.press("Count all");
  await visit.sees("Counting: place");
  await visit.tab("Edit");
  await visit.drag([5, 5]);
  await visit.sees("R needs its second dot");
  assert.equal(await visit.page.locator("#task-meters .meter:not([hidden])").count(), 0);
  await visit.press("Undo");
  await visit.page.getByText("keys and limits").click();
  await visit.page.getByLabel("Give up a search after").selectOption("2");
  await visit.tab("Solve");
  await visit.sees("Solution 1");
  await visit.press("Count all");
  await visit.sees("Not Decided: time limit reached");
});

onEachDevice("a bridge on hexagons carries one line over another", async (visit) => {
  await visit.send("paste", "rules: none\nshape: hex\nholes: @\n.B..C.\nA#.D#D\n.BA.C@");
  await visit.shot("hex-bridges");
  await visit.tab("Solve");
  await visit.sees("Solution 1");
  assert.equal(await visit.count(".rider:not(.casing)"), 2);
  await visit.shot("hex-bridges-solved");
});
