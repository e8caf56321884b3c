// The editor.

import type { Desk } from "../desk";
import { input, onPress, part, select, setText } from "../dom";
import { CELL, distance, Geometry, isSame, least, type Point } from "../geometry";
import type { Overlay } from "../picture";
import type { Cell, Change, Tiling } from "../protocol";
import type { Verdict } from "../verdict";
import type { Gesture, Mode } from "./mode";

const ADVICE = {
  dot: "Tap an empty cell for a dot, and another for its partner. Drag a dot to move it.",
  bridge: "Tap a cell to add or remove a bridge.",
  hole: "Tap or drag to take cells off the board, or to put them back.",
  wall: "Tap the line between two cells to add or remove a wall.",
  warp: "Tap the rim at the end of a row or column, and it wraps around.",
  erase: "Tap or drag over what should go. An empty cell loses its walls.",
};
type Tool = keyof typeof ADVICE;

export class Editing implements Mode {
  constructor(
    private readonly desk: Desk,
    private readonly verdict: Verdict,
  ) {
    part(document, "#tools", HTMLFieldSetElement).onchange = () => desk.redraw();
    onPress("clear", () => this.apply({ tool: "clear" }));
    for (const control of [input("width"), input("height"), select("tiling")]) {
      control.onchange = () => {
        const side = (id: string) => Math.min(999, Math.max(1, Math.round(input(id).valueAsNumber) || 1));
        this.apply({
          tool: "shape",
          width: side("width"),
          height: side("height"),
          tiling: select("tiling").value as Tiling,
        });
        this.showShape();
      };
    }
    desk.watchers.push(() => this.showShape());
    this.showShape();
  }

  present(): Overlay {
    setText("tool-advice", ADVICE[this.tool()]);
    return { marks: this.verdict.marks };
  }

  press(cell: Cell, point?: Point): Gesture | undefined {
    const [tool, geometry] = [this.tool(), new Geometry(this.desk.work.draft)];
    if (tool === "wall" || tool === "warp") {
      if (point) this.pressBorder(geometry, point, tool);
      else this.desk.notify("With the keyboard, press Shift and an arrow for the wall or warp on that side.");
      return undefined;
    }
    if (!geometry.contains(cell)) return undefined;
    const gesture = {};
    if (tool === "dot") return this.dotAt(cell) ? this.carry(cell, gesture) : this.apply({ tool, cell });
    this.apply({ tool, cell }, gesture);
    if (tool === "bridge" || !point) return undefined;
    const makesHoles = this.isHole(cell);
    return (to) => {
      if (tool === "erase" || this.isHole(to) !== makesHoles) this.apply({ tool, cell: to }, gesture);
      return to;
    };
  }

  key(event: KeyboardEvent, cell: Cell, side: number | undefined): boolean {
    if (side !== undefined && event.shiftKey) this.toggleBorder(new Geometry(this.desk.work.draft), cell, side);
    else if (event.key === "Delete" || event.key === "Backspace" || event.key === ".")
      this.apply({ tool: "erase", cell });
    else if (event.key === "#" || event.key === "@") this.apply({ tool: event.key === "#" ? "bridge" : "hole", cell });
    else if (/^[\p{L}\p{N}]$/u.test(event.key)) this.apply({ tool: "dot", cell, label: this.labelFor(event.key) });
    else return false;
    return true;
  }

  private tool(): Tool {
    return part(document, "#tools :checked", HTMLInputElement).value as Tool;
  }

  private dotAt(cell: Cell) {
    return this.desk.work.draft.dots.find((dot) => isSame(dot.cell, cell));
  }

  private isHole(cell: Cell): boolean {
    return this.desk.work.draft.holes.some((hole) => isSame(hole, cell));
  }

  /** A capital, unless the board has the small letter. */
  private labelFor(key: string): string {
    return this.desk.work.draft.dots.some((dot) => dot.label === key) ? key : key.toUpperCase();
  }

  private apply(change: Change, gesture?: object): undefined {
    const { desk } = this;
    desk.attempt(() =>
      desk.redraft(desk.engine.call("edit", { draft: desk.work.draft, change }), desk.work.rules, gesture),
    );
  }

  /** The dot follows to each empty cell, and waits while the way leads over others. */
  private carry(from: Cell, gesture: object): Gesture {
    return (to) => {
      if (this.dotAt(to) || this.isHole(to) || this.desk.work.draft.bridges.some((bridge) => isSame(bridge, to)))
        return to;
      this.apply({ tool: "move", from, to }, gesture);
      return (from = to);
    };
  }

  /** The nearest side that the tool can work on. */
  private pressBorder(geometry: Geometry, point: Point, tool: "wall" | "warp") {
    const near = geometry.cells().filter((cell) => distance(geometry.center(cell), point) < 1.5 * CELL);
    const sides = near.flatMap((cell) => geometry.sides.map((side) => [cell, side] as const));
    const usable = sides.filter((at) =>
      tool === "wall" ? geometry.contains(geometry.across(...at)) : this.warpAt(geometry, ...at),
    );
    if (usable.length === 0) return this.desk.notify(ADVICE[tool]);
    this.toggleBorder(geometry, ...least(usable, (at) => distance(geometry.polar(...at, CELL / 2), point)));
  }

  private warpAt(geometry: Geometry, cell: Cell, side: number) {
    const next = geometry.across(cell, side);
    if (geometry.contains(next)) return undefined;
    return next[0] === cell[0] ? { row: cell[0] } : next[1] === cell[1] ? { column: cell[1] } : undefined;
  }

  private toggleBorder(geometry: Geometry, cell: Cell, side: number) {
    const [next, warp] = [geometry.across(cell, side), this.warpAt(geometry, cell, side)];
    if (geometry.contains(next)) this.apply({ tool: "wall", between: [cell, next] });
    else if (warp) this.apply({ tool: "warp", warp });
  }

  private showShape() {
    const { width, height, tiling } = this.desk.work.draft;
    [input("width").valueAsNumber, input("height").valueAsNumber, select("tiling").value] = [width, height, tiling];
  }
}
