import assert from "node:assert/strict";

import { inEachBrowser, onEachDevice } from "./visit.mjs";

const EVERYTHING = "4 3\nholes: @\nwalls: 0,1|0,2\nwarps: rows 1\nR..R\n.#..\n...@\n";

async function startBlank(visit) {
  await visit.press("New");
  await visit.page.getByLabel("Size").selectOption("5");
  await visit.press("Draw my own");
  await visit.sees("Not yet a puzzle");
  assert.equal(await visit.page.getByLabel("Width").inputValue(), "5");

  for (const [label, value] of [
    ["Width", "4"],
    ["Height", "3"],
  ]) {
    await visit.page.getByLabel(label).selectText();
    await visit.page.keyboard.type(value);
    await visit.page.keyboard.press("Enter");
  }
  await visit.sees("The board has no endpoints");
}

const lines = (text) => text.split("\n").sort();

inEachBrowser("every feature is drawn by pointer, and undone and redone", async (visit) => {
  await startBlank(visit);
  await visit.drag([0, 0]);
  await visit.sees("R needs its second dot");
  await visit.drag([2, 0]);
  await visit.drag([2, 0], [2, 2], [0, 3]);
  for (const [tool, at] of [
    ["Bridge", [1, 1]],
    ["Hole", [2, 3]],
    ["Wall", [0, 1.5]],
    ["Warp", [1, -0.5]],
    ["Hole", [2, 0]],
    ["Erase", [2, 0]],
  ]) {
    await visit.tool(tool);
    await visit.drag(at);
  }
  assert.deepEqual(lines(await visit.text()), lines(EVERYTHING));
  for (let step = 0; step < 7; step++) await visit.press("Undo");
  assert.equal(await visit.text(), "4 3\nR...\n....\nR...\n");
  await visit.press("Redo");
  assert.equal(await visit.text(), "4 3\nR..R\n....\n....\n");
  await visit.page.getByLabel("Cells").selectOption("hex");
  assert.match(await visit.text(), /shape: hex/);
});

onEachDevice("every feature is drawn by keyboard", async (visit) => {
  await startBlank(visit);
  await visit.keys("r ArrowRight Shift+ArrowRight ArrowDown # ArrowLeft Shift+ArrowLeft ArrowDown Enter Enter");
  await visit.keys("ArrowRight ArrowRight ArrowUp ArrowUp ArrowRight Enter ArrowDown ArrowDown @ ArrowLeft x Delete");
  assert.deepEqual(lines(await visit.text()), lines(EVERYTHING));
  await visit.keys("Control+z");
  await visit.sees("X needs its second dot");
  assert.equal(await visit.page.locator("#cursor").textContent(), "Row 2, column 2: empty");
});

onEachDevice("the verdict follows each edit, with its marks, and offers the repair", async (visit) => {
  await visit.send("paste", "A...B\n.....\n.....\n.....\nB...A");
  await visit.setRules(false, false);
  await visit.tab("Edit");
  await visit.sees("would have to cross");
  const tools = await visit.inView("#board", "#tools", "#tool-advice");
  assert.equal(await visit.pieces(".highlight"), 4);
  await visit.shot("unsolvable");
  await visit.drag([4, 4], [3, 1]);
  await visit.sees("Several solutions");
  assert.ok((await visit.pieces(".highlight")) >= 4);
  await visit.shot("ambiguous");
  assert.deepEqual(await visit.inView("#board", "#tools", "#tool-advice"), tools);
  await visit.press("Repair");
  await visit.sees("Repaired with");
  await visit.sees(/Rated \d/);
  assert.ok((await visit.pieces(".highlight")) > 0);
  await visit.shot("repaired");
});

onEachDevice("a change of shape loses nothing", async (visit) => {
  await visit.send("paste", "warps: rows 1\nA...A\n.....\nB...B");
  await visit.tab("Edit");
  const { draft } = await visit.work();
  for (const width of ["", "2", "5"]) {
    await visit.page.getByLabel("Width").fill(width);
    await visit.page.keyboard.press("Enter");
    if (width === "2") await visit.sees("Some dots and warps do not fit");
    else assert.deepEqual((await visit.work()).draft, draft);
  }
  await visit.page.getByLabel("Cells").selectOption("hex");
  await visit.sees("only if the width is even");
  await visit.page.getByLabel("Width").fill("6");
  await visit.page.getByLabel("Height").fill("4");
  await visit.drag([1, 1]);
  assert.deepEqual((await visit.work()).draft, { ...draft, width: 6, height: 4, tiling: "hex" });
});

onEachDevice("an edit changes only what it is aimed at", async (visit) => {
  await visit.send("paste", "walls: 0,0|0,1 1,1|1,2 1,1|2,1\nwarps: rows 2\nD..D\nE..E\n....");
  await visit.drag([1, 0], [1, 1]);
  await visit.tab("Edit");
  const fills = () =>
    visit.page.locator("#board .dot circle").evaluateAll((all) => all.map((dot) => dot.getAttribute("fill")));
  const before = await fills();
  await visit.drag([0, 3], [0, 2], [0, 3]);
  assert.deepEqual(await visit.lines(), ["10 11"]);
  await visit.drag([2, 2]);
  await visit.keys("ArrowRight r");
  await visit.frame();
  assert.deepEqual([(await fills()).slice(0, 4), new Set(await fills()).size], [before, 4]);
  await visit.tool("Erase");
  for (const at of [
    [0, 0.45],
    [1, 1.45],
    [2, -0.6],
  ])
    await visit.drag(at);
  const { dots, walls, warps } = (await visit.work()).draft;
  assert.deepEqual([dots.length, String(walls), warps], [6, "1,1,2,1", []]);
});
