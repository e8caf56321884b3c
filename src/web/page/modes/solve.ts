// Solutions, one after another, and their number.

import { isEqual, type Desk } from "../desk";
import { onPress, setEnabled, setText } from "../dom";
import { Undecided } from "../engine";
import type { Overlay } from "../picture";
import type { Cell, Solution } from "../protocol";
import type { Searcher } from "../searcher";
import type { Mode } from "./mode";

export class Solving implements Mode {
  private readonly searcher: Searcher;
  private found: Solution[] = [];
  private isAll = false;
  private index = 0;
  private count: string | undefined;

  constructor(private readonly desk: Desk) {
    this.searcher = desk.newSearcher();
    const counter = desk.newSearcher();
    desk.watchers.push((isAnotherPuzzle) => {
      if (isAnotherPuzzle) [this.found, this.isAll, this.index, this.count] = [[], false, 0, undefined];
    });
    onPress("previous-solution", () => desk.attempt(() => void (this.index -= 1)));
    onPress("next-solution", () => desk.attempt(() => this.advance()));
    onPress("count", () =>
      desk.attempt(async () => {
        if (!counter.isBusy) this.count = await counter.ask("Counting", desk.work, "count", {});
      }),
    );
  }

  enter() {
    if (this.found.length === 0 && !this.isAll && !this.desk.look.gap) this.desk.attempt(() => this.advance());
  }

  present(): Overlay {
    const { found, isAll, index, count } = this;
    const total = isAll ? ` of ${found.length}` : count ? ` of ${BigInt(count).toLocaleString("en")}` : "";
    setText(
      "solution-title",
      found.length ? `Solution ${index + 1}${total}` : isAll ? "No Solutions" : "Not solved yet",
    );
    setText("next-solution", found.length || isAll ? "Next" : "Solve");
    setText("count-result", count ? `Exactly ${BigInt(count).toLocaleString("en")} under these rules.` : "");
    setEnabled("previous-solution", index > 0);
    setEnabled("next-solution", !this.desk.look.gap && (index + 1 < found.length || !isAll));
    setEnabled("count", !this.desk.look.gap);
    const { width } = this.desk.work.draft;
    const cellOf = (number: number): Cell => [Math.floor(number / width), number % width];
    return { lines: (found[index] ?? []).map((path) => path.map(cellOf)) };
  }

  private async advance() {
    const [{ searcher }, { work }] = [this, this.desk];
    if (searcher.isBusy) return;
    if (this.found.length === 0) {
      const solution = await searcher.ask("Solving", work, "solve", {});
      [this.found, this.isAll] = [solution ? [solution] : [], !solution];
      return;
    }
    if (this.index + 1 === this.found.length) {
      // A search cannot be taken up again, so it is run afresh for twice as many.
      const { found, is_all, limit } = await searcher.ask("Listing", work, "solutions", {
        most: 2 * this.found.length,
      });
      this.found.push(...found.filter((solution) => !this.found.some((known) => isEqual(known, solution))));
      this.isAll = is_all;
      if (limit && this.index + 1 === this.found.length) throw new Undecided(limit);
    }
    this.index = Math.min(this.index + 1, this.found.length - 1);
  }
}
