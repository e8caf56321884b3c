// The editor.

import type { Desk } from "../desk";
import { input, onPress, part, select, setText } from "../dom";
import { CELL, Geometry, isSame, isSameEdge, type Point } from "../geometry";
import type { Overlay } from "../picture";
import type { Cell, Change, Draft, Tiling } from "../protocol";
import type { Verdict } from "../verdict";
import type { Gesture, Mode } from "./mode";

const ADVICE = {
  dot: "Tap an empty cell for a dot, and another for its partner. Drag a dot to move it.",
  bridge: "Tap a cell to add or remove a bridge.",
  hole: "Tap or drag to take cells off the board, or to put them back.",
  wall: "Tap the line between two cells to add or remove a wall.",
  warp: "Tap the rim at the end of a row or column, and it wraps around.",
  erase: "Tap a dot, a bridge, a hole, a wall or a warp, or drag over it.",
};
type Tool = keyof typeof ADVICE;

const PARTS = ["dots", "bridges", "holes", "walls", "warps"] as const;

export class Editing implements Mode {
  /** The board before a run of changes of shape, and after it. What one of them drops, a later one brings back. */
  private reshaped: { from: Draft; to: Draft } | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly verdict: Verdict,
  ) {
    part(document, "#tools", HTMLFieldSetElement).onchange = () => desk.redraw();
    onPress("clear", () => this.apply({ tool: "clear" }));
    for (const control of [input("width"), input("height"), select("tiling")])
      control.onchange = () => desk.attempt(() => this.reshape());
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
    const gesture = {};
    if (tool === "erase") return this.erase(geometry, cell, point, gesture);
    if (!geometry.contains(cell)) return undefined;
    if (tool === "dot") return this.dotAt(cell) ? this.carry(cell, gesture) : this.apply({ tool, cell });
    this.apply({ tool, cell }, gesture);
    if (tool === "bridge" || !point) return undefined;
    const makesHoles = this.isHole(cell);
    return (to) => {
      if (this.isHole(to) !== makesHoles) this.apply({ tool, cell: to }, gesture);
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

  private isTaken(cell: Cell): boolean {
    return !!this.dotAt(cell) || this.isHole(cell) || this.desk.work.draft.bridges.some((own) => isSame(own, cell));
  }

  private hasWall(one: Cell, other: Cell): boolean {
    return this.desk.work.draft.walls.some((wall) => isSameEdge(wall, [one, other]));
  }

  /** A capital, unless the board has the small letter. */
  private labelFor(key: string): string {
    return this.desk.work.draft.dots.some((dot) => dot.label === key) ? key : key.toUpperCase();
  }

  private apply(change: Change, gesture?: object): undefined {
    const { desk } = this;
    desk.attempt(() => desk.redraft(desk.engine.call("edit", { draft: desk.work.draft, change }), {}, gesture));
  }

  /** The dot follows to each empty cell, and waits while the way leads over others. */
  private carry(from: Cell, gesture: object): Gesture {
    return (to) => {
      if (this.isTaken(to)) return to;
      this.apply({ tool: "move", from, to }, gesture);
      return (from = to);
    };
  }

  /** A press takes the one thing that is nearest. A drag takes what it passes over and through. */
  private erase(geometry: Geometry, cell: Cell, point: Point | undefined, gesture: object): Gesture {
    const isThere = (from: Cell, side: number) =>
      geometry.hasWarp(from, side) || this.hasWall(from, geometry.across(from, side));
    const border = point && geometry.nearestSide(point, isThere);
    const isAtABorder = border && border.apart < (this.isTaken(cell) ? 0.3 : 0.7) * CELL;
    if (isAtABorder) this.toggleBorder(geometry, border.cell, border.side, gesture);
    else if (geometry.contains(cell)) this.apply({ tool: "erase", cell }, gesture);
    let isFirst = true;
    return (to) => {
      // A finger on a wall lies in both its cells.
      const wobbles = isFirst && isAtABorder;
      if (this.hasWall(cell, to)) this.apply({ tool: "wall", between: [cell, to] }, gesture);
      if (!wobbles) this.apply({ tool: "erase", cell: to }, gesture);
      isFirst = false;
      return (cell = to);
    };
  }

  /** The nearest side that the tool can work on. */
  private pressBorder(geometry: Geometry, point: Point, tool: "wall" | "warp") {
    const border = geometry.nearestSide(point, (...at) =>
      tool === "wall" ? geometry.contains(geometry.across(...at)) : !!geometry.warpAt(...at),
    );
    if (border) this.toggleBorder(geometry, border.cell, border.side);
    else this.desk.notify(ADVICE[tool]);
  }

  private toggleBorder(geometry: Geometry, cell: Cell, side: number, gesture?: object) {
    const [next, warp] = [geometry.across(cell, side), geometry.warpAt(cell, side)];
    if (geometry.contains(next)) this.apply({ tool: "wall", between: [cell, next] }, gesture);
    else if (warp) this.apply({ tool: "warp", warp }, gesture);
  }

  /** A field that holds no size changes nothing. */
  private reshape() {
    const { desk } = this;
    const [now, tiling] = [desk.work.draft, select("tiling").value as Tiling];
    const side = (id: "width" | "height") =>
      input(id).valueAsNumber >= 1 ? Math.min(999, Math.round(input(id).valueAsNumber)) : now[id];
    const [width, height, from] = [side("width"), side("height"), this.reshaped?.to === now ? this.reshaped.from : now];
    this.showShape();
    const to = desk.engine.call("edit", { draft: from, change: { tool: "shape", width, height, tiling } });
    desk.redraft(to);
    this.reshaped = { from, to: desk.work.draft };
    const lost = PARTS.filter((part) => to[part].length < now[part].length);
    const why =
      tiling === "hex" && width % 2 && lost.includes("warps") ? " Rows of hexes wrap only if the width is even." : "";
    if (lost.length) desk.notify(`Some ${lost.join(" and ")} do not fit this shape.${why} Undo brings them back.`);
  }

  private showShape() {
    const { draft } = this.desk.work;
    for (const id of ["width", "height"] as const) input(id).value = input(id).defaultValue = String(draft[id]);
    select("tiling").value = draft.tiling;
  }
}
