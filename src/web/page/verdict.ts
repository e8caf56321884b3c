// The verdict, which follows each edit.

import type { Desk } from "./desk";
import { button, element, messageOf, onPress, sentence, setText } from "./dom";
import { ratingOf } from "./frames";
import { isSame, isSameEdge } from "./geometry";
import type { Marks } from "./picture";
import type { Cell, Draft, Rules } from "./protocol";
import { Cancelled, type Searcher } from "./searcher";

type Tone = "waiting" | "unique" | "ambiguous" | "unsolvable" | "undecided";

function nameOf({ covers_board, no_zigzag }: Rules): string {
  if (covers_board === no_zigzag) return covers_board ? "both rules" : "neither rule";
  return covers_board ? "only “fill every cell”" : "only “no line beside itself”";
}

export class Verdict {
  /** The reason, or where two solutions differ. */
  marks: Marks | undefined;
  tone: Tone = "waiting";
  /** The board that a repair made, and the cells that it changed. */
  private repaired: { draft: Draft; cells: Cell[] } | undefined;
  private readonly searcher: Searcher;

  constructor(private readonly desk: Desk) {
    this.searcher = desk.newSearcher("verdict-meters");
    const repairer = desk.newSearcher();
    desk.watchers.push((isAnotherPuzzle) => isAnotherPuzzle && this.refresh());
    const detail = element("verdict-detail");
    detail.onclick = () => detail.scrollHeight > detail.clientHeight && desk.notify(detail.textContent);
    onPress("retry", () => this.refresh());
    onPress("repair", () => desk.attempt(() => this.repair(repairer)));
  }

  refresh() {
    this.searcher.cancel();
    this.marks = undefined;
    this.offer([], false);
    if (this.desk.look.gap) return this.show("waiting", "Not yet a puzzle", sentence(this.desk.look.gap));
    this.show("waiting", "Checking", "");
    this.judge().catch((error: unknown) => {
      if (error instanceof Cancelled && !error.byUser) return;
      // What has been proved stands, even if its rating or its reason is not found.
      if (this.tone === "waiting")
        this.show("undecided", "Not Decided", sentence(messageOf(error).replace("Not Decided: ", "")));
      else setText("verdict-detail", `Details are ${messageOf(error)}`);
    });
  }

  private async judge() {
    const { work } = this.desk;
    const { solutions, differences } = await this.searcher.ask("Checking", work, "verdict", {});
    const [tone, title] = (
      [
        ["unsolvable", "No solution"],
        ["unique", "One solution"],
        ["ambiguous", "Several solutions"],
      ] as const
    )[solutions];
    const assumed = work.assumes_rules ? `It states no rules, so it is judged with ${nameOf(work.rules)}. ` : "";
    this.marks = { cells: this.repaired?.draft === work.draft ? this.repaired.cells : differences };
    const differ = solutions === 2 ? `Two of them differ in ${differences.length} cells, marked under Edit.` : "";
    this.show(tone, title, assumed + differ);
    const proper = solutions === 1 ? [] : await this.searcher.ask("Trying other rules", work, "proper", {});
    this.offer(proper, solutions !== 1 && !(work.assumes_rules && proper.length > 0));
    const others = proper.length ? "Under other rules it has just one. " : "";
    this.show(tone, title, assumed + others + differ);
    if (solutions === 2) return;
    const { conclusion } = await this.searcher.ask(solutions ? "Rating" : "Finding the reason", work, "conclusion", {});
    if (!("text" in conclusion)) return this.show(tone, title, `${ratingOf(conclusion)} ${assumed}`);
    const pencilled = this.desk.engine.call("marks", { draft: work.draft, before: conclusion.after, new: [] });
    this.marks = { ...pencilled, cells: conclusion.because };
    this.show(tone, title, assumed + others + sentence(conclusion.text));
  }

  private offer(proper: Rules[], repair: boolean) {
    const choice = (rules: Rules) =>
      Object.assign(document.createElement("button"), {
        type: "button",
        textContent: `Use ${nameOf(rules)}`,
        onclick: () => this.desk.change({ rules, assumes_rules: undefined }),
      });
    element("offers").replaceChildren(...proper.map(choice));
    button("repair").hidden = !repair;
  }

  private async repair(searcher: Searcher) {
    const { draft, edits } = await searcher.ask("Repairing", this.desk.work, "repair", {});
    const old = this.desk.work.draft;
    const isNew = ({ label, cell }: Draft["dots"][number]) =>
      !old.dots.some((dot) => dot.label === label && isSame(dot.cell, cell));
    const walls = draft.walls.filter((wall) => !old.walls.some((own) => isSameEdge(own, wall)));
    this.repaired = { draft, cells: [...draft.dots.filter(isNew).map((dot) => dot.cell), ...walls.flat()] };
    this.desk.redraft(draft);
    const changes = edits.length === 1 ? "one change" : `${edits.length} changes`;
    this.desk.notify(`Repaired with ${changes}, marked under Edit. Undo takes that back.`);
  }

  private show(tone: Tone, title: string, detail: string) {
    element("verdict").dataset.tone = this.tone = tone;
    setText("verdict-title", title);
    setText("verdict-detail", detail);
    button("retry").hidden = tone !== "undecided";
    this.desk.redraw();
  }
}
