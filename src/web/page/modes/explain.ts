// The whole explanation, picture by picture.

import type { Desk } from "../desk";
import { input, onPress, sentence, setEnabled, setText } from "../dom";
import { framesOf, ratingOf, type Frame } from "../frames";
import type { Overlay } from "../picture";
import type { Explanation } from "../protocol";
import type { Searcher } from "../searcher";
import type { Mode } from "./mode";

export class Explaining implements Mode {
  private readonly searcher: Searcher;
  private explanation: Explanation | undefined;
  /** The conclusion comes after the last step. */
  private index = 0;
  private frames: Frame[] = [];
  private frame = 0;

  constructor(private readonly desk: Desk) {
    this.searcher = desk.newSearcher();
    desk.watchers.push((isAnotherPuzzle) => {
      if (isAnotherPuzzle) [this.explanation, this.index, this.frames, this.frame] = [undefined, 0, [], 0];
    });
    onPress("previous-step", () => this.turn(-1));
    onPress("next-step", () => (this.explanation ? this.turn(1) : this.enter()));
    input("step").oninput = () => this.open(input("step").valueAsNumber);
  }

  enter() {
    const { desk } = this;
    if (this.explanation || desk.look.gap || this.searcher.isBusy) return;
    desk.attempt(async () => {
      this.explanation = await this.searcher.ask("Explaining", desk.work, "explain", {});
      this.open(0);
    });
  }

  present(): Overlay {
    const { explanation, index } = this;
    const [count, frame] = [explanation?.steps.length ?? 0, this.frames[this.frame]];
    [input("step").max, input("step").valueAsNumber, input("step").disabled] = [String(count), index, count === 0];
    setText("next-step", explanation ? "Next" : "Explain");
    setEnabled("previous-step", index + this.frame > 0);
    setEnabled("next-step", explanation ? index < count : !this.desk.look.gap);
    setText(
      "step-title",
      `${index < count ? `Step ${index + 1} of ${count}: ` : ""}${frame?.title ?? "Not explained yet"}`,
    );
    setText("step-text", frame?.text ?? "");
    return { marks: frame?.marks, isAStep: index < count };
  }

  private turn(by: 1 | -1) {
    if (this.frames[this.frame + by]) this.frame += by;
    else {
      this.open(this.index + by);
      if (by < 0) this.frame = this.frames.length - 1;
    }
    this.desk.redraw();
  }

  private open(index: number) {
    if (!this.explanation) return;
    const { steps, conclusion } = this.explanation;
    const [earlier, step] = [steps.slice(0, index), steps[index]];
    const before = { on: earlier.flatMap(({ on }) => on), off: earlier.flatMap(({ off }) => off) };
    const pencilled = (fields: { before: typeof before; new: typeof before.on }) =>
      this.desk.engine.call("marks", { draft: this.desk.work.draft, ...fields });
    [this.index, this.frame] = [Math.min(index, steps.length), 0];
    if (step) this.frames = framesOf(this.desk, step, before, step.assumes !== earlier.at(-1)?.assumes);
    else if ("text" in conclusion) {
      const marks = { ...pencilled({ before, new: [] }), cells: conclusion.because };
      this.frames = [{ title: "No Solutions", text: sentence(conclusion.text), marks }];
    } else {
      const marks = pencilled({ before: { on: [], off: [] }, new: before.on });
      this.frames = [{ title: "Solved", text: ratingOf(conclusion), marks }];
    }
    this.desk.redraw();
  }
}
