import assert from "node:assert/strict";

import { inEachBrowser, onEachDevice, projectFile } from "./visit.mjs";

onEachDevice("a board leaves as a link, as pictures and as formulas", async (visit) => {
  const board = projectFile("puzzles/walls-8x8.txt");
  await visit.send("paste", board);
  await visit.setRules(true, false);
  await visit.press("Share");
  await visit.sees("A link to this board");
  const link = await visit.page.locator("#link").inputValue();
  await visit.shot("share");
  await visit.store("");
  await visit.go(new URL(link).hash);
  assert.equal(await visit.text(), board);
  assert.match(String(await visit.download("DIMACS")), /^c rules covers_board\n[^]*^p cnf \d+ \d+$/m);
  assert.match(String(await visit.download("DLX")), /^\| options (paths|tiles)$/m);
  const bare = String(await visit.download("SVG"));
  await visit.tab("Solve");
  await visit.sees("Solution 1");
  assert.ok(bare.startsWith("<svg ") && (await visit.download("SVG")).length > bare.length);
  assert.equal(String((await visit.download("PNG")).subarray(1, 4)), "PNG");
  await visit.send("paste", "A.A");
  await visit.send("paste", link);
  assert.equal(await visit.text(), board);
});

onEachDevice("the play survives a reload, a link, and the loss of the server", async (visit) => {
  await visit.send("paste", "A.A\nB.B");
  await visit.drag([0, 0], [0, 2]);
  await visit.go("#v=1&rules=&board=C.C");
  await visit.sees("0 of 1 pairs joined");
  await visit.page.evaluate(() => navigator.serviceWorker.ready);
  await visit.site.stop();
  await visit.go();
  await visit.press("Undo");
  await visit.sees("1 of 2 pairs joined");
  await visit.press("Hint");
  await visit.sees("has only one way on");
});

onEachDevice("what version 1 stored and linked still opens", async (visit) => {
  const { storage, hash, board } = JSON.parse(projectFile("tests/stored/v1-page.json"));
  await visit.store(JSON.stringify(storage));
  await visit.go();
  await visit.sees("1 of 2 pairs joined");
  assert.equal(await visit.text(), board);
  await visit.send("paste", "A.A");
  await visit.go(hash);
  assert.equal(await visit.text(), board);
  assert.deepEqual(await visit.page.locator("#rules input").evaluateAll((boxes) => boxes.map((box) => box.checked)), [
    false,
    true,
  ]);
  await visit.store('{"version":99}');
  await visit.go();
  await visit.sees("could not be read");
  assert.ok((await visit.page.evaluate(() => Object.values(localStorage))).includes('{"version":99}'));
});

onEachDevice("controls have names, and focus shows", async (visit) => {
  const check = async () => {
    const tree = await visit.page.locator("body").ariaSnapshot();
    assert.doesNotMatch(tree, /- (button|tab|checkbox|radio|combobox|textbox|spinbutton|slider|application)(?! ")\b/);
    for (let step = 0; step < 14; step++) {
      await visit.page.keyboard.press("Tab");
      const isShown = await visit.page.evaluate(() => {
        const focused = document.activeElement;
        return (
          focused === document.body ||
          [focused, focused.parentElement].some((part) => getComputedStyle(part).outlineWidth === "3px")
        );
      });
      assert.ok(isShown);
    }
  };
  for (const tab of ["Play", "Edit", "Solve", "Explain"]) {
    await visit.tab(tab);
    await check();
  }
  await visit.press("New");
  await check();
});

onEachDevice("neither long play nor another tab loses a board", async (visit) => {
  await visit.send("paste", "D..D");
  await visit.send("paste", "A..A\nB..B");
  await visit.keys(Array(12).fill("Enter ArrowRight Enter ArrowLeft Enter Enter").join(" "));
  const other = await visit.page.context().newPage();
  await other.goto(`${visit.site.address}#v=1&rules=&board=C.C`);
  await other.getByText("0 of 1 pairs joined").waitFor();
  await other.close();
  await visit.reload();
  await visit.sees("of 2 pairs joined");
  await visit.drag([1, 0], [1, 3]);
  const { past, present } = JSON.parse(await visit.page.evaluate(() => localStorage.getItem("flowsat")));
  assert.deepEqual([...new Set([...past, present].map(({ draft }) => draft.dots[0].label))].sort(), ["A", "C", "D"]);
});

inEachBrowser("a pack, its plays and Redo survive turning the page and a reload", async (visit) => {
  await visit.send("paste", "3 1\nA.A\n4 1\nB..B\n");
  await visit.drag([0, 0], [0, 1]);
  await visit.press("Next puzzle");
  await visit.sees("Puzzle 2 of 2");
  await visit.drag([0, 0], [0, 2]);
  await visit.inView("#board", "#pack", "#hint", "#play-tab");
  await visit.shot("pack");
  await visit.press("Undo");
  await visit.reload();
  await visit.press("Redo");
  assert.deepEqual(await visit.lines(), ["00 01 02"]);
  await visit.press("Previous puzzle");
  await visit.sees("Puzzle 1 of 2");
  assert.deepEqual(await visit.lines(), ["00 01"]);
});

onEachDevice("a picture has every line that is on the screen", async (visit) => {
  await visit.send("paste", "A......A\nB......B");
  const pictures = [String(await visit.download("SVG"))];
  for (const columns of [
    [0, 1],
    [7, 6],
    [3, 4],
  ]) {
    await visit.drag(...columns.map((column) => [0, column]));
    pictures.push(String(await visit.download("SVG")));
  }
  await visit.tab("Explain");
  await visit.sees("Step 1");
  await visit.press("Next");
  await visit.frame();
  pictures.push(String(await visit.download("SVG")));
  assert.equal(new Set(pictures).size, 5);
});

onEachDevice("what version 2 stored still opens", async (visit) => {
  const stored = JSON.parse(projectFile("tests/stored/v2-page.json"));
  await visit.store("");
  await visit.page.evaluate(
    (stored) =>
      Object.entries(stored).forEach(([key, value]) =>
        localStorage.setItem(key, typeof value === "string" ? value : JSON.stringify(value)),
      ),
    stored,
  );
  await visit.go();
  assert.deepEqual([await visit.lines(), await visit.pieces(".crossed")], [["01 02"], 2]);
  await visit.press("Redo");
  assert.deepEqual(await visit.lines(), ["00 01 02"]);
  await visit.press("Previous puzzle");
  await visit.sees("Puzzle 1 of 2");
  assert.deepEqual(await visit.lines(), ["00 01"]);
});
