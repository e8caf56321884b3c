// The verdict, which follows each edit.

import type { Desk } from "./desk";
import { button, element, messageOf, onPress, sentence, setText } from "./dom";
import { ratingOf } from "./modes/mode";
import type { Marks } from "./protocol";
import { Cancelled, type Searcher } from "./searcher";

type Tone = "waiting" | "unique" | "ambiguous" | "unsolvable" | "undecided";

export class Verdict {
  /** The reason, or where two solutions differ. */
  marks: Marks | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly searcher: Searcher,
  ) {
    desk.watchers.push((isAnotherPuzzle) => isAnotherPuzzle && this.refresh());
    onPress("retry", () => this.refresh());
    onPress("repair", () => desk.attempt(() => this.repair()));
  }

  refresh() {
    this.searcher.cancel();
    this.marks = undefined;
    if (this.desk.look.gap) return this.show("waiting", "Not yet a puzzle", sentence(this.desk.look.gap));
    this.show("waiting", "Checking", "");
    this.judge().catch((error: unknown) => {
      if (error instanceof Cancelled && !error.byUser) return;
      // What has been proved stands, even if its rating or its reason is not found.
      if (element("verdict").dataset.tone === "waiting")
        this.show("undecided", "Not Decided", sentence(messageOf(error).replace("Not Decided: ", "")));
      else setText("verdict-detail", `Details are ${messageOf(error)}`);
    });
  }

  private async judge() {
    const { work } = this.desk;
    const { solutions, differences } = await this.searcher.ask("Checking", work, "verdict", {});
    if (solutions === 2) {
      this.marks = { lines: [], ruled_out: [], supposed: [], cells: differences };
      return this.show(
        "ambiguous",
        "Several solutions",
        `Two of them differ in ${differences.length} cells, marked under Edit.`,
      );
    }
    const [tone, title] =
      solutions === 1 ? (["unique", "One solution"] as const) : (["unsolvable", "No solution"] as const);
    this.show(tone, title, "");
    const conclusion = await this.searcher.ask(
      solutions === 1 ? "Rating" : "Finding the reason",
      work,
      "conclusion",
      {},
    );
    this.marks = "marks" in conclusion ? conclusion.marks : undefined;
    this.show(tone, title, "text" in conclusion ? conclusion.text + this.reminder() : ratingOf(conclusion));
  }

  /** A board that is pasted meets whichever rules were on. */
  private reminder(): string {
    const { covers_board, no_zigzag } = this.desk.work.rules;
    return covers_board || no_zigzag ? "  The rules can be changed below." : "";
  }

  private async repair() {
    const { draft, edits } = await this.desk.searcher.ask("Repairing", this.desk.work, "repair", {});
    this.desk.redraft(draft);
    this.desk.notify(`Repaired: ${edits.join("; ") || "no edit was needed"}. Undo takes it back.`);
  }

  private show(tone: Tone, title: string, detail: string) {
    element("verdict").dataset.tone = tone;
    setText("verdict-title", title);
    setText("verdict-detail", detail);
    button("repair").hidden = tone !== "ambiguous" && tone !== "unsolvable";
    button("retry").hidden = tone !== "undecided";
    this.desk.redraw();
  }
}
