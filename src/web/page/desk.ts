// What every part of the page shares: the work in hand with its history, the engine, and the notice.

import { element, messageOf, setText } from "./dom";
import type { Engine } from "./engine";
import type { Draft, Look, Work } from "./protocol";
import { Cancelled, type Searcher } from "./searcher";
import { Shelf, succeeds, type Saved } from "./storage";

const MOST_UNDONE = 200;

const BLANK: Work = {
  draft: { width: 7, height: 7, tiling: "square", dots: [], bridges: [], holes: [], walls: [], warps: [] },
  rules: { covers_board: true, no_zigzag: true },
  lines: [],
};

export const isEqual = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export class Desk {
  work: Work;
  look: Look;
  past: Work[];
  future: Work[] = [];
  /** Whether nothing was saved from an earlier visit. */
  readonly isFresh: boolean;
  /** Told of each change, and whether it was to the board or the rules, and not only to the play. */
  readonly watchers: ((isAnotherPuzzle: boolean) => void)[] = [];
  redraw = () => {};
  private gesture: object | undefined;
  private readonly shelf: Shelf;

  constructor(
    readonly engine: Engine,
    /** For what the user asks for. The verdict has a searcher of its own. */
    readonly searcher: Searcher,
  ) {
    this.shelf = new Shelf(
      (work) => engine.call("look", { work }),
      (text) => this.notify(text, "problem"),
    );
    let saved = undefined as Saved | undefined;
    element("unsaved").hidden = succeeds(() => (saved = this.shelf.news()));
    [this.work, this.past, this.isFresh] = [saved?.present ?? BLANK, saved?.past ?? [], !saved];
    this.look = engine.call("look", { work: this.work });
  }

  /** The same board again keeps its play. */
  redraft(draft: Draft, rules = this.work.rules, gesture?: object) {
    this.change({ draft, rules, lines: isEqual(draft, this.work.draft) ? this.work.lines : [] }, gesture);
  }

  /** Changes that share a `gesture` are undone together. */
  change(changes: Partial<Work>, gesture?: object) {
    const work = { ...this.work, ...changes };
    if (isEqual(work, this.work)) return;
    if (!gesture || gesture !== this.gesture) this.past = [...this.past.slice(-MOST_UNDONE), this.work];
    this.future = [];
    this.show(work, gesture);
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  notify(text: string, tone: "news" | "problem" = "news") {
    element("notice").dataset.tone = tone;
    element("notice").hidden = !text;
    setText("notice-text", text);
  }

  /** Runs what the user asked for, and tells of any failure. */
  attempt(action: () => void | Promise<void>) {
    this.notify("");
    const run = async () => action();
    void run()
      .catch((error: unknown) => {
        if (!(error instanceof Cancelled) || error.isNews) this.notify(messageOf(error), "problem");
      })
      .finally(() => this.redraw());
  }

  private travel(from: Work[], to: Work[]) {
    const work = from.pop();
    if (!work) return;
    to.push(this.work);
    this.notify("");
    this.show(work);
  }

  private show(work: Work, gesture?: object) {
    const isAnotherPuzzle = !isEqual([work.draft, work.rules], [this.work.draft, this.work.rules]);
    [this.work, this.look, this.gesture] = [work, this.engine.call("look", { work }), gesture];
    if (isAnotherPuzzle) this.searcher.cancel();
    element("unsaved").hidden = succeeds(() => {
      // What another tab has saved is one Undo away, and is not lost.
      const other = this.shelf.news()?.present;
      if (other && !isEqual(other, this.past.at(-1))) this.past.push(other);
      this.shelf.save({ past: this.past, present: work });
    });
    this.watchers.forEach((watcher) => watcher(isAnotherPuzzle));
    this.redraw();
  }
}
