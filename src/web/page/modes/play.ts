// Playing by dragging, with hints.

import type { Desk } from "../desk";
import { button, element, onPress, sentence, setEnabled, setText } from "../dom";
import { framesOf, type Frame } from "../frames";
import { CELL, distance, edgesOf, Geometry, isSame, isSameEdge, type Point } from "../geometry";
import type { Overlay } from "../picture";
import type { Cell, Edges, Hand, Hint } from "../protocol";
import type { Searcher } from "../searcher";
import type { Verdict } from "../verdict";
import type { Gesture, Mode } from "./mode";

const NONE: Edges = { on: [], off: [] };

export class Playing implements Mode {
  readonly takesWarps = true;
  private readonly searcher: Searcher;
  private shown: { hint: Hint; frames: Frame[]; index: number } | undefined;
  /** The patterns that have been walked through, and the assumptions that have been stated. */
  private readonly known = new Set<string | null>();
  private isCrossing = false;

  constructor(
    private readonly desk: Desk,
    private readonly verdict: Verdict,
  ) {
    this.searcher = desk.newSearcher();
    desk.watchers.push((isAnotherPuzzle) => {
      if (isAnotherPuzzle || !this.isBeingTraced()) this.shown = undefined;
      if (isAnotherPuzzle) this.isCrossing = false;
    });
    onPress("restart", () => desk.change({ lines: [], crosses: [], last: undefined }));
    onPress("hint", () => desk.attempt(() => this.advance()));
    onPress("back", () => desk.attempt(() => this.goBack()));
    onPress("close-hint", () => desk.attempt(() => this.close()));
    onPress("cross", () => desk.attempt(() => void ([this.isCrossing, this.shown] = [!this.isCrossing, undefined])));
  }

  present(): Overlay {
    const { shown, desk } = this;
    const [{ lines, crosses }, { standing }, frame] = [desk.work, desk.look, shown?.frames[shown.index]];
    const isLast = shown && frame === shown.frames.at(-1);
    setText("standing", this.standing());
    setText("play-advice", this.advice());
    element("standing").dataset.solved = String(standing?.is_solved ?? false);
    element("side").dataset.playing = String(!!shown || this.isCrossing || lines.length + crosses.length > 0);
    [element("advice").hidden, element("progress").hidden] = [!shown, !!shown];
    setText(
      "hint",
      !shown
        ? "Hint"
        : !isLast
          ? "Next"
          : shown.hint.wrong
            ? "Take back"
            : shown.hint.step.on.length
              ? "Draw it"
              : "Cross it",
    );
    setText("back", isLast ? "Why?" : "Back");
    setEnabled("hint", standing?.is_solved === false);
    setEnabled("restart", lines.length + crosses.length > 0);
    [button("back").hidden, button("close-hint").hidden] = [!shown?.index, !shown];
    button("restart").hidden = button("cross").hidden = !!shown;
    button("cross").setAttribute("aria-pressed", String(this.isCrossing));
    if (!shown || !frame) return { lines, marks: { crosses: standing?.crosses } };
    setText("advice-title", frame.title);
    setText("advice-text", frame.text);
    const isTraced = lines.flatMap(edgesOf).length > shown.hint.before.on.length && !shown.hint.wrong;
    return {
      lines: isTraced ? lines : [],
      marks: isTraced
        ? { ...frame.marks, lines: frame.marks.lines?.map((line) => ({ ...line, is_new: false })) }
        : frame.marks,
      isAStep: true,
    };
  }

  press(near: Cell, point?: Point): Gesture | undefined {
    const [{ desk }, geometry] = [this, new Geometry(this.desk.work.draft)];
    const cell = geometry.clamped(near);
    if (!desk.look.standing || (point && distance(geometry.center(cell), point) > CELL)) return undefined;
    if (this.isCrossing && point) {
      const isAWay = (from: Cell, side: number) =>
        geometry.contains(geometry.across(from, side)) || geometry.hasWarp(from, side);
      const at = geometry.nearestSide(point, isAWay);
      if (at) this.toggleCross(at.cell, at.side);
      return undefined;
    }
    const start = desk.engine.call("grab", { work: desk.work, cell });
    if (!start) return undefined;
    const work = { ...desk.work, ...start.drawn };
    let { trail } = start;
    const lay = (hand: Hand) => {
      trail = hand.trail;
      const isNew = JSON.stringify(hand.drawn.lines) !== JSON.stringify(desk.work.lines);
      if (isNew) desk.change({ ...hand.drawn, last: trail.at(-1) }, start);
      return trail.at(-1) ?? cell;
    };
    const gesture = (to: Cell) => lay(desk.engine.call("drag", { work, trail, to }));
    gesture(cell);
    return gesture;
  }

  key(event: KeyboardEvent, cell: Cell, side: number | undefined): boolean {
    if (side === undefined || !event.shiftKey || !this.desk.look.standing) return false;
    this.toggleCross(cell, side);
    return true;
  }

  private toggleCross(cell: Cell, side: number) {
    const [{ desk }, geometry] = [this, new Geometry(this.desk.work.draft)];
    const edge = [cell, geometry.wrapped(geometry.across(cell, side))] as const;
    const [cross, isThere] = [{ on: [], off: [edge] }, desk.work.crosses.some((own) => isSameEdge(own, edge))];
    const drawn = desk.engine.call("amend", {
      work: desk.work,
      added: isThere ? NONE : cross,
      removed: isThere ? cross : NONE,
    });
    const shows = desk.engine.call("look", { work: { ...desk.work, ...drawn } }).standing?.crosses;
    if (isThere || shows?.some((own) => isSameEdge(own, edge))) desk.change({ ...drawn, last: cell });
  }

  /** Whether the player has drawn a part of the hint, and changed nothing else. */
  private isBeingTraced(): boolean {
    if (!this.shown || this.shown.hint.wrong || this.shown.index < this.shown.frames.length - 1) return false;
    const [{ before, step }, drawn] = [this.shown.hint, this.desk.work.lines.flatMap(edgesOf)];
    const among = (edges: Edges["on"]) => drawn.filter((own) => edges.some((edge) => isSameEdge(own, edge))).length;
    const traced = among(step.on);
    return (
      traced > 0 &&
      traced < step.on.length &&
      drawn.length === before.on.length + traced &&
      among(before.on) === before.on.length
    );
  }

  /** Asks for a hint, goes on through it, and at its end makes its move. */
  private async advance() {
    const { desk, shown } = this;
    const { work } = desk;
    if (shown && shown.index + 1 < shown.frames.length) return void (shown.index += 1);
    if (shown) {
      const { step, wrong } = shown.hint;
      const drawn = desk.engine.call("amend", { work, added: wrong ? NONE : step, removed: wrong ?? NONE });
      const last = (step.on.at(-1) ?? step.off.at(-1) ?? step.supposed[0])?.find(
        (cell) => !step.because.some((own) => isSame(own, cell)),
      );
      this.shown = undefined;
      return desk.change({ ...drawn, last: last ?? step.because[0] });
    }
    if (this.searcher.isBusy) return;
    const hint = await this.searcher.ask("Thinking", work, "hint", {});
    if (!hint) throw new Error("This board has no solution, so there is no hint. Explain shows why.");
    if (work !== desk.work) return;
    const { technique, is_a_pattern, assumes } = hint.step;
    const frames = framesOf(desk, hint.step, hint.before, !this.known.has(assumes));
    const isBrief = hint.wrong ?? (is_a_pattern && this.known.has(technique) && this.known.has(assumes));
    this.shown = { hint, frames, index: isBrief ? frames.length - 1 : 0 };
    this.isCrossing = false;
    this.known.add(technique).add(assumes);
  }

  private goBack() {
    const { shown } = this;
    if (shown) shown.index = shown.index + 1 === shown.frames.length ? 0 : shown.index - 1;
    if (!shown?.index) button("hint").focus();
  }

  private close() {
    this.shown = undefined;
    button("hint").focus();
  }

  private advice(): string {
    const { draft, rules } = this.desk.work;
    if (this.desk.look.standing?.is_solved !== false) return "";
    if (this.isCrossing) return "Tap between two cells to add or remove a cross.";
    // On a phone, the play takes the verdict's place.
    if (this.verdict.tone === "unsolvable") return "This board has no solution. Edit shows why.";
    if (draft.warps.length) return "Arrows lead to the far side. Drag onto one, lift, and go on from there.";
    if (draft.bridges.length) return "Join the dots. Two lines cross straight over each bridge.";
    const [fill, beside] = [
      rules.covers_board ? ", and fill every cell" : "",
      rules.no_zigzag ? " No line may run beside itself." : "",
    ];
    return `Drag from dot to matching dot${fill}.${beside}`;
  }

  private standing(): string {
    const { standing } = this.desk.look;
    if (!standing) return "Finish the board under Edit to play it.";
    const { joined, pairs, filled, places, is_solved, fault } = standing;
    if (is_solved) return "Solved!";
    if (fault) return sentence(`All pairs are joined, but ${fault}`);
    return `${joined} of ${pairs} pairs joined, ${Math.floor((100 * filled) / places)}% filled`;
  }
}
