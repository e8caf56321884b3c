// Loads the engine, and connects the parts of the page.

import { BoardControl } from "./board";
import { Bringer } from "./bring";
import { Desk } from "./desk";
import { button, element, input, messageOf, onPress, setEnabled, setText } from "./dom";
import { Engine } from "./engine";
import { Editing } from "./modes/edit";
import { Explaining } from "./modes/explain";
import type { Mode } from "./modes/mode";
import { Playing } from "./modes/play";
import { Solving } from "./modes/solve";
import { offerSharing } from "./share";
import { Verdict } from "./verdict";

const TABS = ["play", "edit", "solve", "explain"] as const;
type Tab = (typeof TABS)[number];

function offerTabs(choose: (tab: Tab) => void): (tab: Tab) => void {
  const show = (chosen: Tab) => {
    for (const tab of TABS) {
      button(`${tab}-tab`).setAttribute("aria-selected", String(tab === chosen));
      button(`${tab}-tab`).tabIndex = tab === chosen ? 0 : -1;
      element(`${tab}-panel`).hidden = tab !== chosen;
    }
    document.body.dataset.tab = chosen;
    scrollTo(0, 0);
    choose(chosen);
  };
  TABS.forEach((tab, index) => {
    onPress(`${tab}-tab`, () => show(tab));
    button(`${tab}-tab`).onkeydown = ({ key }) => {
      const next = TABS.at((index + (key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0)) % TABS.length) ?? tab;
      if (next === tab) return;
      show(next);
      button(`${next}-tab`).focus();
    };
  });
  return show;
}

function offerHistory(desk: Desk) {
  onPress("undo", () => desk.undo());
  onPress("redo", () => desk.redo());
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y") || document.querySelector("dialog[open]"))
      return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) desk.redo();
    else desk.undo();
  });
}

async function start() {
  // Not every host names the module's type, which streaming needs.
  const module = await WebAssembly.compile(await (await fetch("flowsat.wasm")).arrayBuffer());
  const desk = new Desk(await Engine.start(module), module);
  const verdict = new Verdict(desk);
  const modes = {
    play: new Playing(desk, verdict),
    edit: new Editing(desk, verdict),
    solve: new Solving(desk),
    explain: new Explaining(desk),
  };
  let mode: Mode = modes.play;
  const board = new BoardControl(desk, () => mode);
  let frame = 0;
  desk.redraw = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      setEnabled("undo", desk.past.length > 0);
      setEnabled("redo", desk.future.length > 0);
      board.draw();
    });
  };
  const showTab = offerTabs((tab) => {
    mode = modes[tab];
    board.release();
    mode.enter?.();
    desk.redraw();
  });
  const showRules = () =>
    ({ covers_board: input("covers_board").checked, no_zigzag: input("no_zigzag").checked } = desk.work.rules);
  desk.watchers.push(showRules, (isAnotherPuzzle) => isAnotherPuzzle && mode.enter?.());
  element("rules").onchange = () =>
    desk.change({
      rules: { covers_board: input("covers_board").checked, no_zigzag: input("no_zigzag").checked },
      assumes_rules: undefined,
    });
  onPress("dismiss", () => desk.notify(""));
  offerHistory(desk);
  offerSharing(desk, () => board.overlay);
  showRules();
  verdict.refresh();
  await new Bringer(desk, showTab).begin().catch((error: unknown) => desk.notify(messageOf(error), "problem"));
  desk.redraw();
  document.body.inert = false;
}

start()
  .then(
    // Only a secure origin has service workers. Elsewhere the page works, but not offline.
    () =>
      "serviceWorker" in navigator ? navigator.serviceWorker.register("offline.js").catch(() => undefined) : undefined,
    (error: unknown) => {
      setText("verdict-title", "The page could not start");
      setText("verdict-detail", messageOf(error));
      document.body.inert = false;
    },
  )
  .catch(reportError);
