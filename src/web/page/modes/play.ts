// Playing by dragging, with hints.

import type { Desk } from "../desk";
import { button, element, onPress, sentence, setEnabled, setText } from "../dom";
import type { Overlay } from "../picture";
import type { Cell, Hand, Hint } from "../protocol";
import { wordsOf, type Gesture, type Mode } from "./mode";

export class Playing implements Mode {
  private hint: Hint | undefined;

  constructor(private readonly desk: Desk) {
    desk.watchers.push(() => (this.hint = undefined));
    onPress("restart", () => desk.change({ lines: [] }));
    onPress("hint", () =>
      desk.attempt(async () => {
        const { work } = desk;
        const hint = await desk.searcher.ask("Thinking", work, "hint", {});
        if (work === desk.work) this.hint = hint;
      }),
    );
    onPress("follow", () => {
      button("hint").focus();
      if (this.hint?.lines) desk.change({ lines: this.hint.lines });
    });
  }

  present(): Overlay {
    const { hint, desk } = this;
    setText("standing", this.standing());
    element("standing").dataset.solved = String(desk.look.standing?.is_solved ?? false);
    setEnabled("hint", desk.look.standing?.is_solved === false);
    setEnabled("restart", desk.work.lines.length > 0);
    element("advice").hidden = !hint;
    button("follow").hidden = !hint?.lines;
    button("restart").hidden = !!hint?.lines;
    if (!hint) return { lines: desk.work.lines };
    const { title, text } = "step" in hint ? wordsOf(hint.step) : { title: "", text: hint.text };
    setText("advice-title", title);
    setText("advice-text", text);
    element("advice-key").hidden = !("step" in hint);
    setText("follow", "step" in hint ? "Draw it" : "Take back");
    return "step" in hint ? { marks: hint.step.marks } : { lines: desk.work.lines, marks: hint.marks };
  }

  press(cell: Cell): Gesture | undefined {
    const { desk } = this;
    const start = desk.look.standing && desk.engine.call("grab", { work: desk.work, cell });
    if (!start) return undefined;
    const work = { ...desk.work, lines: start.lines };
    let held = start.held;
    const lay = (hand: Hand) => {
      held = hand.held;
      desk.change({ lines: held.length > 1 ? [...hand.lines, held] : hand.lines }, start);
      return held.at(-1) ?? cell;
    };
    lay(start);
    return (to) => lay(desk.engine.call("drag", { work, held, to }));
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
