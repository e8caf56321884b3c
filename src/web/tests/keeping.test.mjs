import assert from "node:assert/strict";

import { onEachDevice, projectFile } from "./visit.mjs";

onEachDevice("a board leaves as a link, as pictures and as formulas", async (visit) => {
  const board = projectFile("puzzles/walls-8x8.txt");
  await visit.send("paste", board);
  await visit.setRules(true, false);
  await visit.press("Share");
  await visit.sees("A link to this board");
  const link = await visit.page.locator("#link").inputValue();
  await visit.shot("share");
  await visit.page.evaluate(() => localStorage.clear());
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
  await visit.sees("The only way on");
});

onEachDevice("what version 1 stored and linked still opens", async (visit) => {
  const { storage, hash, board } = JSON.parse(projectFile("tests/stored/v1-page.json"));
  await visit.page.evaluate((text) => localStorage.setItem("flowsat", text), JSON.stringify(storage));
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
  await visit.page.evaluate(() => localStorage.setItem("flowsat", '{"version":99}'));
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
  await visit.drag([1, 0], [1, 3]);
  const { past, present } = JSON.parse(await visit.page.evaluate(() => localStorage.getItem("flowsat")));
  assert.deepEqual([...new Set([...past, present].map(({ draft }) => draft.dots[0].label))].sort(), ["A", "C", "D"]);
});
