// The board as a control: pointers and keys become presses and drags for the current mode.

import type { Desk } from "./desk";
import { byId, setText } from "./dom";
import { CELL, distance, Geometry, isSame, type Compass, type Point } from "./geometry";
import type { Gesture, Mode } from "./modes/mode";
import { Picture, type Overlay } from "./picture";
import type { Cell } from "./protocol";

/** The corners of a number pad reach a hexagon's slanting sides. */
const COMPASS: Record<string, Compass> = {
  ArrowUp: "n",
  ArrowRight: "e",
  ArrowDown: "s",
  ArrowLeft: "w",
  Home: "nw",
  PageUp: "ne",
  End: "sw",
  PageDown: "se",
};

export class BoardControl {
  /** What was last drawn on the board. */
  overlay: Overlay = {};
  private readonly svg = byId("board", SVGSVGElement);
  private cursor: Cell = [0, 0];
  private gesture: Gesture | undefined;
  private pointer: { id: number; point: Point; cell: Cell } | undefined;
  /** Whether a change now comes from the gesture itself. Any other change ends it. */
  private isActing = false;

  constructor(
    private readonly desk: Desk,
    private readonly mode: () => Mode,
  ) {
    this.svg.onpointerdown = (event) => this.press(event);
    this.svg.onpointermove = (event) => this.drag(event);
    this.svg.onpointerup = this.svg.onpointercancel = (event) => event.pointerId === this.pointer?.id && this.release();
    this.svg.onblur = () => this.pointer ?? this.release();
    this.svg.onkeydown = (event) => this.key(event);
    desk.watchers.push(() => this.isActing || this.release());
  }

  release() {
    this.gesture = this.pointer = undefined;
    this.svg.classList.remove("holding");
  }

  draw() {
    const { work, look } = this.desk;
    if (!this.geometry().contains(this.cursor)) this.cursor = [0, 0];
    this.overlay = this.mode().present();
    this.svg.classList.toggle("touchable", "press" in this.mode());
    new Picture(work.draft, look).draw(this.svg, this.overlay, this.cursor);
  }

  private geometry(): Geometry {
    return new Geometry(this.desk.work.draft);
  }

  private act<T>(action: () => T): T {
    this.isActing = true;
    try {
      return action();
    } finally {
      this.isActing = false;
    }
  }

  private pointOf(event: PointerEvent): Point {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM()?.inverse());
    return [x, y];
  }

  private press(event: PointerEvent) {
    if (!event.isPrimary || event.button !== 0) return;
    const point = this.pointOf(event);
    const cell = this.geometry().cellAt(point);
    if (this.geometry().contains(cell)) this.cursor = cell;
    this.svg.setPointerCapture(event.pointerId);
    this.pointer = { id: event.pointerId, point, cell };
    this.gesture = this.act(() => this.mode().press?.(cell, point));
  }

  /** Every cell between two events is visited, however fast the finger. Past the rim, cells wrap around for the sake of warps. */
  private drag(event: PointerEvent) {
    const { pointer, gesture } = this;
    if (!gesture || pointer?.id !== event.pointerId) return;
    const [geometry, from, to] = [this.geometry(), pointer.point, this.pointOf(event)];
    const steps = Math.ceil(distance(from, to) / (CELL / 4));
    for (let step = 1; step <= steps; step++) {
      const cell = geometry.cellAt([
        from[0] + ((to[0] - from[0]) * step) / steps,
        from[1] + ((to[1] - from[1]) * step) / steps,
      ]);
      if (!isSame(cell, pointer.cell) && this.reaches(cell))
        this.cursor = this.act(() => gesture(geometry.wrapped(cell)));
      pointer.cell = cell;
    }
    pointer.point = to;
  }

  /** Whether a drag counts in this cell: on the board, or beyond the rim in line with a warp. */
  private reaches(cell: Cell): boolean {
    const isInLine = this.desk.work.draft.warps.some((warp) =>
      "row" in warp ? warp.row === cell[0] : warp.column === cell[1],
    );
    return this.geometry().contains(cell) || isInLine;
  }

  private key(event: KeyboardEvent) {
    if (event.ctrlKey !== event.altKey || event.metaKey) return;
    const [geometry, compass, { gesture, cursor }] = [this.geometry(), COMPASS[event.key], this];
    const side = compass && geometry.side(cursor, compass);
    if (event.key === "Enter" || event.key === " ") {
      this.gesture = gesture ? undefined : this.act(() => this.mode().press?.(cursor));
    } else if (event.key === "Escape") {
      this.release();
    } else if (!this.mode().key?.(event, cursor, side)) {
      if (side === undefined) return;
      const next = geometry.across(cursor, side);
      if (this.reaches(next))
        this.cursor = gesture ? this.act(() => gesture(geometry.wrapped(next))) : geometry.wrapped(next);
    }
    event.preventDefault();
    this.svg.classList.toggle("holding", this.gesture !== undefined);
    this.desk.redraw();
    this.announce();
  }

  private announce() {
    const { draft, lines } = this.desk.work;
    const labelAt = (cell: Cell | undefined) => draft.dots.find((dot) => isSame(dot.cell, cell))?.label;
    const isAmong = (cells: readonly Cell[]) => cells.some((cell) => isSame(cell, this.cursor));
    const contents = [
      labelAt(this.cursor) && `dot ${labelAt(this.cursor)}`,
      isAmong(draft.bridges) && "bridge",
      isAmong(draft.holes) && "hole",
      draft.walls.some(isAmong) && "by a wall",
      ...lines.filter(isAmong).map((line) => `line of ${labelAt(line[0])}`),
      this.gesture && "holding",
    ];
    setText(
      "cursor",
      `Row ${this.cursor[0]}, column ${this.cursor[1]}: ${contents.filter(Boolean).join(", ") || "empty"}`,
    );
  }
}
