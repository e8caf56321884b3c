import assert from "node:assert/strict";

import { HARD_TO_COUNT } from "../tools/browser.mjs";
import { onEachDevice, projectFile } from "./visit.mjs";

onEachDevice("solutions are stepped through and counted under each rule", async (visit) => {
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

onEachDevice("a board is played by dragging, over bridges and through warps", async (visit) => {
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
  await visit.drag([1, 0], [1, -0.7]);
  await visit.keys("ArrowUp Enter ArrowLeft ArrowLeft ArrowLeft Enter");
  await visit.sees("All pairs are joined, but the board is not yet filled");
});

onEachDevice("hints give reasons and lead to the solution", async (visit) => {
  await visit.drag([1, 0], [1, 1]);
  await visit.press("Hint");
  await visit.sees("Take back A.");
  await visit.press("Take back");
  await visit.frame();
  for (let step = 0; (await visit.page.locator("#standing").textContent()) !== "Solved!"; step++) {
    assert.ok(step < 30);
    await visit.press("Hint");
    await visit.sees(/\[\d,\d\]/);
    if (step === 0) await visit.shot("hint");
    await visit.press("Draw it");
    await visit.frame();
  }
});

onEachDevice("a second tap on a hint's button does not start again", async (visit) => {
  await visit.press("Hint");
  await visit.sees("Draw it");
  const { x, width } = await visit.page.locator("#follow").boundingBox();
  await visit.press("Draw it");
  await visit.sees("Start again");
  assert.ok((await visit.page.locator("#restart").boundingBox()).x > x + width);
});

onEachDevice("the whole explanation is stepped through", async (visit) => {
  await visit.send("paste", projectFile("puzzles/plain-12x12.txt"));
  await visit.tab("Explain");
  await visit.sees(/Step 1 of \d+: /);
  while ((await visit.pieces(".supposed")) === 0) await visit.press("Next");
  await visit.sees(/^If /);
  await visit.shot("explanation");
  await visit.page.getByRole("slider").press("End");
  await visit.sees("The rating measures this reasoning");
  assert.equal(await visit.count(".pipe:not(.casing)"), 144 - (await visit.count(".dot")) / 2);
});

onEachDevice("a long search shows progress, and ends by a button, an edit or its limit", async (visit) => {
  await visit.send("paste", HARD_TO_COUNT);
  await visit.setRules(false, false);
  await visit.tab("Solve");
  await visit.sees("Solution 1");
  await visit.press("Count all");
  await visit.sees(/Counting: place \d+ of 600/);
  await visit.shot("counting");
  await visit.page.locator("#task-meter button").click();
  await visit.sees("Not Decided: cancelled");
  await visit.press("Count all");
  await visit.sees("Counting: place");
  await visit.tab("Edit");
  await visit.drag([5, 5]);
  await visit.sees("R needs its second dot");
  assert.ok(await visit.page.locator("#task-meter").isHidden());
  await visit.press("Undo");
  await visit.page.getByText("Keys and limits").click();
  await visit.page.getByLabel("Give up a search after").selectOption("2");
  await visit.tab("Solve");
  await visit.sees("Solution 1");
  await visit.press("Count all");
  await visit.sees("Not Decided: time limit reached");
});
