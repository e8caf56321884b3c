import assert from "node:assert/strict";

import { inEachBrowser, onEachDevice, projectFile } from "./visit.mjs";

onEachDevice("text, links and packs are read", async (visit) => {
  await visit.sees("One solution");
  await visit.shot("first");
  await visit.send("paste", "https://puzz.link/p?numlin/3/1/1g1");
  assert.equal(await visit.text(), "3 1\n1.1\n");
  await visit.press("New");
  await visit.shot("new");
  await visit.page.getByLabel("From text or a link").fill("[[1,0,0,1],[2,0,0,2]]");
  await visit.press("Read it");
  await visit.settle();
  assert.equal(await visit.text(), "4 2\n1..1\n2..2\n");
  await visit.send("drop", {
    name: "pack.txt",
    type: "text/plain",
    bytes: [...Buffer.from("3 1\nA.A\n3 1\nA.B\n4 1\nB..B\n")],
  });
  await visit.press("Next puzzle");
  await visit.sees("only one endpoint");
  await visit.press("Next puzzle");
  await visit.sees("Puzzle 3 of 3");
  assert.equal(await visit.text(), "4 1\nB..B\n");
});

onEachDevice("a picture is picked, dropped or pasted, and stands beside what was read", async (visit) => {
  const board = projectFile("puzzles/bridges-9x9.txt");
  await visit.send("paste", board);
  const [picture, shape] = [await visit.download("PNG"), (text) => text.replace(/[A-Z]/g, "o")];
  for (const how of ["pick", "drop", "paste"]) {
    await visit.send("paste", "A.A");
    if (how === "pick")
      await visit.page.locator("#file").setInputFiles({ name: "shot.png", mimeType: "image/png", buffer: picture });
    else await visit.send(how, { name: "shot.png", type: "image/png", bytes: [...picture] });
    await visit.sees("Your picture");
    await visit.sees("Drag a dot to move it");
    assert.equal(shape(await visit.text()), shape(board));
  }
  await visit.shot("picture");
  await visit.press("Undo");
  assert.ok(await visit.page.locator("#source").isHidden());
});

onEachDevice("the lines in a picture are the play", async (visit) => {
  await visit.send("paste", "R...R\nB...B\nY...Y");
  await visit.drag([0, 0], [0, 1], [0, 2]);
  const [lines, picture] = [await visit.lines(), await visit.download("PNG")];
  await visit.send("paste", "A.A");
  await visit.page.evaluate(() => localStorage.clear());
  await visit.send("drop", { name: "shot.png", type: "image/png", bytes: [...picture] });
  await visit.sees("Your picture");
  assert.deepEqual(await visit.lines(), lines);
  await visit.shot("played-picture");
});

onEachDevice("rules come with a file, and leave with its text and its picture", async (visit) => {
  const rules = async () => /^rules: (.*)$/m.exec(String(await visit.download("Puzzle text")))?.[1];
  await visit.send("paste", "rules: covers_board\nA...\n.BA.\n....\nCCB.");
  assert.equal(await rules(), "covers_board");
  const picture = await visit.download("PNG");
  await visit.send("paste", "4,0,1,3;0,6;5,14;12,13");
  assert.equal(await rules(), "covers_board no_zigzag");
  await visit.send("drop", { name: "shot.png", type: "image/png", bytes: [...picture] });
  await visit.sees("Your picture");
  assert.equal(await rules(), "covers_board");
  await visit.send("paste", "https://puzz.link/p?arukone/e/3/1/1g1");
  assert.equal(await rules(), "none");
});

inEachBrowser("examples open, and puzzles are generated", async (visit) => {
  for (const name of await visit.page.locator("#examples button").allTextContents()) {
    await visit.press("New");
    await visit.press(name);
    await visit.settle();
    await visit.sees(/Rated \d/);
    await visit.shot(`example-${name.split(",")[0]}`);
  }
  await visit.press("New");
  await visit.page.getByLabel("Size").selectOption("7");
  await visit.page.getByLabel("Kind").selectOption("hexes");
  await visit.page.getByLabel("Difficulty").selectOption("medium");
  await visit.press("Generate");
  await visit.settle();
  await visit.sees(/Rated .*medium/);
  assert.match(await visit.text(), /^7 7\nshape: hex\n/);
});

onEachDevice("bad input gets a message and loses nothing, and labels stay text", async (visit) => {
  await visit.send("paste", "<.<\n&.&");
  await visit.drag([0, 0], [0, 2]);
  await visit.send("paste", "A.B");
  await visit.sees(/line 1, column/i);
  await visit.shot("refusal");
  await visit.send("drop", { name: "broken.png", type: "image/png", bytes: [0x89, 0x50, 0x4e, 0x47, 1, 2, 3] });
  await visit.sees(/picture/);
  await visit.send("paste", `A${".".repeat(70)}A`);
  await visit.sees("up to 64 by 64");
  for (const [hash, message] of [
    ["#v=9&rules=&board=A.A", "later version"],
    ["#v=1&rules=", "cut short"],
    ["#v=1&rules=&board=5+5", "cut short"],
    ["#v=1&rules=&board=3+2%0AA.A%0AB", "cut short"],
    ["#v=1&rules=<b>&board=A.A", 'rule, "<b>"'],
  ]) {
    await visit.go(hash);
    await visit.sees(message);
  }
  await visit.sees("1 of 2 pairs joined");
  assert.deepEqual(await visit.page.locator("#board .dot").allTextContents(), ["&", "&", "<", "<"]);
});

onEachDevice("a Numberlink has its own rules, and a bare grid is offered those that make it proper", async (visit) => {
  await visit.send("paste", "https://puzz.link/p?numlin/4/1/1g1g");
  await visit.sees("One solution");
  await visit.setRules(true, true);
  await visit.send("paste", "A.A.");
  await visit.sees("It states no rules, so it is judged with both rules");
  await visit.sees("Use neither rule");
  assert.ok(await visit.page.locator("#repair").isHidden());
  await visit.shot("offer");
  await visit.press("Use neither rule");
  await visit.sees("One solution");
});

onEachDevice("copied cells are read as text, and an error stands beside its text", async (visit) => {
  const file = { name: "image.png", type: "image/png", bytes: [...(await visit.download("PNG"))] };
  await visit.send("paste", { ...file, text: "A\t\tA\r\nB\t\tB\r\n" });
  assert.equal(await visit.text(), "3 2\nA.A\nB.B\n");
  await visit.press("New");
  await visit.page.getByLabel("From text or a link").fill("A#A\n+.+");
  await visit.press("Read it");
  await visit.sees("Write an empty cell as a full stop");
  await visit.inView("#text", "#text-error");
  assert.doesNotMatch(await visit.page.locator("#text-error").textContent(), /--/);
  await visit.shot("text-error");
});

onEachDevice("a link is found in a sentence, and what went before leaves no trace", async (visit) => {
  await visit.go("#v=1&rules=&board=5+5%0AA..");
  await visit.sees("cut short");
  await visit.tab("Edit");
  await visit.tool("Erase");
  await visit.send("paste", `Try this (${visit.site.address}#v=1&rules=&board=3+1%0AA.A%0A). It is easy`);
  assert.equal(await visit.text(), "3 1\nA.A\n");
  await visit.tab("Edit");
  await visit.sees("Drag a dot to move it");
  await visit.reload();
  assert.ok(await visit.page.locator("#notice").isHidden());
  await visit.send("paste", "Or this: https://puzz.link/p?numlin/4/1/1h1");
  assert.equal(await visit.text(), "4 1\n1..1\n");
  await visit.send("paste", "p cnf 1 1\n1 0\n");
  await visit.sees("not a puzzle. Open the puzzle's own text or link");
});

onEachDevice("a board with no solution says so while it is played", async (visit) => {
  await visit.send("paste", "rules: both\nA..A\n....\n....");
  await visit.drag([0, 0], [0, 1]);
  await visit.sees("This board has no solution");
});
