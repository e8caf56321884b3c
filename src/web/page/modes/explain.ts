// The whole explanation, step by step.

import type { Desk } from "../desk";
import { input, onPress, setEnabled, setText } from "../dom";
import type { Overlay } from "../picture";
import type { Marks, Questions } from "../protocol";
import { ratingOf, wordsOf, type Mode } from "./mode";

export class Explaining implements Mode {
  private explanation: Questions["explain"][1] | undefined;
  /** The conclusion comes after the last step. */
  private index = 0;

  constructor(private readonly desk: Desk) {
    desk.watchers.push((isAnotherPuzzle) => {
      if (isAnotherPuzzle) [this.explanation, this.index] = [undefined, 0];
    });
    onPress("previous-step", () => this.turnTo(this.index - 1));
    onPress("next-step", () => (this.explanation ? this.turnTo(this.index + 1) : this.enter()));
    input("step").oninput = () => this.turnTo(input("step").valueAsNumber);
  }

  enter() {
    const { desk } = this;
    if (this.explanation || desk.look.gap) return;
    desk.attempt(async () => {
      this.explanation = await desk.searcher.ask("Explaining", desk.work, "explain", {});
    });
  }

  present(): Overlay {
    const { explanation, index } = this;
    const [count, step] = [explanation?.steps.length ?? 0, explanation?.steps[index]];
    [input("step").max, input("step").valueAsNumber, input("step").disabled] = [String(count), index, count === 0];
    setText("next-step", explanation ? "Next" : "Explain");
    setEnabled("previous-step", index > 0);
    setEnabled("next-step", explanation ? index < count : !this.desk.look.gap);
    if (!explanation) return this.say("Not explained yet", "");
    if (step) {
      const { title, text } = wordsOf(step);
      return this.say(`Step ${index + 1} of ${count}: ${title}`, text, { ...step.marks, lines: this.linesSoFar() });
    }
    const { conclusion } = explanation;
    if ("text" in conclusion) return this.say("No Solutions", conclusion.text, conclusion.marks);
    const text = `${ratingOf(conclusion)} The rating measures this reasoning, and is not calibrated on people.`;
    return this.say("Solved", text, {
      lines: this.linesSoFar().map((line) => ({ ...line, is_new: true })),
      ruled_out: [],
      supposed: [],
      cells: [],
    });
  }

  private say(title: string, text: string, marks?: Marks): Overlay {
    setText("step-title", title);
    setText("step-text", text);
    return { marks };
  }

  private turnTo(index: number) {
    this.index = index;
    this.desk.redraw();
  }

  private linesSoFar(): Marks["lines"] {
    const steps = this.explanation?.steps.slice(0, this.index + 1) ?? [];
    const all = steps.flatMap(({ marks }, index) =>
      marks.lines.map((line) => ({ ...line, is_new: line.is_new && index === this.index })),
    );
    return [...new Map(all.map((line) => [String(line.ends), line])).values()];
  }
}
