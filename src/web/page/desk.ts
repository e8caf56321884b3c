// What every part of the page shares: the work in hand with its history, the engine, and the notice.

import { element, messageOf, select, setText } from "./dom";
import type { Engine } from "./engine";
import type { Draft, Look, Work } from "./protocol";
import { Cancelled, Searcher } from "./searcher";
import { Shelf, succeeds, type Saved } from "./storage";

const MOST_UNDONE = 200;

const BLANK: Work = {
  draft: { width: 7, height: 7, tiling: "square", dots: [], bridges: [], holes: [], walls: [], warps: [] },
  rules: { covers_board: true, no_zigzag: true },
  lines: [],
  crosses: [],
};

export const isEqual = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export class Desk {
  work: Work;
  look: Look;
  past: Work[];
  future: Work[];
  /** Whether nothing was saved from an earlier visit. */
  readonly isFresh: boolean;
  /** Told of each change, and whether it was to the board or the rules, and not only to the play. */
  readonly watchers: ((isAnotherPuzzle: boolean) => void)[] = [];
  redraw = () => {};
  private gesture: object | undefined;
  readonly shelf: Shelf;
  private readonly searchers: Searcher[] = [];

  constructor(
    readonly engine: Engine,
    private readonly module: WebAssembly.Module,
  ) {
    this.shelf = new Shelf(
      (work) => engine.call("look", { work }),
      (text) => this.notify(text, "problem"),
    );
    let saved = undefined as Saved | undefined;
    element("unsaved").hidden = succeeds(() => {
      saved = this.shelf.own() ?? this.shelf.news();
      this.shelf.claim();
    });
    [this.work, this.past, this.future] = [saved?.present ?? BLANK, saved?.past ?? [], saved?.future ?? []];
    this.isFresh = !saved;
    this.look = engine.call("look", { work: this.work });
  }

  /** One for each kind of question, so that none cancels another. Another puzzle cancels them all. */
  newSearcher(meters = "task-meters"): Searcher {
    const searcher = new Searcher(this.module, element(meters), () => Number(select("patience").value));
    this.searchers.push(searcher);
    return searcher;
  }

  /** A board that comes again has the play that was left on it. */
  redraft(draft: Draft, more: Partial<Work> = {}, gesture?: object) {
    const play = this.shelf.swapPlay(this.work, draft);
    const fits = succeeds(() => this.engine.call("look", { work: { ...this.work, draft, ...play } }));
    this.change({ draft, ...(fits ? play : { lines: [], crosses: [] }), ...more }, gesture);
  }

  /** Gives what puts everything back as it is now, as if nothing had happened. */
  checkpoint(): () => void {
    const { work, past, future } = this;
    return () => {
      if (work === this.work) return;
      [this.past, this.future] = [past, future];
      this.show(work);
    };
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
    if (!isEqual(work.draft, this.work.draft)) this.shelf.swapPlay(this.work, work.draft);
    this.notify("");
    this.show(work);
  }

  private show(work: Work, gesture?: object) {
    const isAnotherPuzzle = !isEqual([work.draft, work.rules], [this.work.draft, this.work.rules]);
    [this.work, this.look, this.gesture] = [work, this.engine.call("look", { work }), gesture];
    if (isAnotherPuzzle) this.searchers.forEach((searcher) => searcher.cancel());
    element("unsaved").hidden = succeeds(() => {
      // What another tab has saved is one Undo away, and is not lost.
      const other = this.shelf.news()?.present;
      if (other && !isEqual(other, this.past.at(-1))) this.past = [...this.past, other];
      this.shelf.save({ past: this.past, present: work, future: this.future });
    });
    this.watchers.forEach((watcher) => watcher(isAnotherPuzzle));
    this.redraw();
  }
}
