// The board as a control: pointers and keys become presses and drags for the current mode.

import type { Desk } from "./desk";
import { byId, setText } from "./dom";
import { followFingers } from "./fingers";
import { CELL, distance, Geometry, isSame, type Compass, type Point } from "./geometry";
import type { Gesture, Mode } from "./modes/mode";
import { Picture, type Overlay } from "./picture";
import type { Cell } from "./protocol";
import { Viewport } from "./viewport";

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

/** How far past the rim a finger takes a warp. Its arrow is there. */
const WARP_REACH = 10;

export class BoardControl {
  /** What was last drawn on the board. */
  overlay: Overlay = {};
  private readonly svg = byId("board", SVGSVGElement);
  private cursor: Cell = [0, 0];
  private gesture: Gesture | undefined;
  private readonly viewport = new Viewport(this.svg);
  /** The cell that the pointer is in or beside, and where it came into that. */
  private pointer: { cell: Cell; entry: Point } | undefined;
  /** What was last brought into view. */
  private revealed = "";
  /** Whether a change now comes from the gesture itself. Any other change ends it. */
  private isActing = false;

  constructor(
    private readonly desk: Desk,
    private readonly mode: () => Mode,
  ) {
    let undo = () => {};
    followFingers(this.svg, this.viewport, {
      press: (point) => {
        undo = desk.checkpoint();
        return this.press(point);
      },
      drag: (from, to) => this.drag(from, to),
      release: () => this.release(),
      retract: () => undo(),
    });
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
    this.viewport.hold(new Picture(work.draft, look).draw(this.svg, this.overlay, this.cursor));
    const { cells = [], supposed = [], ruled_out = [], lines = [] } = this.overlay.marks ?? {};
    const news = lines.filter((line) => line.is_new).map((line) => line.ends);
    const wanted = [...cells, ...[...supposed, ...ruled_out, ...news].flat()];
    if (String(wanted) !== this.revealed && this.overlay.isAStep && !this.pointer) this.reveal(wanted);
    this.revealed = String(wanted);
  }

  private reveal(cells: Cell[]) {
    this.viewport.reveal(cells.map((cell) => this.geometry().center(cell)));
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

  private press(point: Point): boolean {
    const cell = this.geometry().cellAt(point);
    this.cursor = this.geometry().clamped(cell);
    this.pointer = { cell: this.cursor, entry: point };
    this.gesture = this.act(() => this.mode().press?.(cell, point));
    return "press" in this.mode();
  }

  /** Every cell between two events is visited, however fast the finger. Past the rim, it follows the edge. */
  private drag(from: Point, to: Point) {
    const [geometry, steps] = [this.geometry(), Math.ceil(distance(from, to) / (CELL / 8))];
    for (let step = 1; step <= steps; step++) {
      const { pointer, gesture } = this;
      if (!gesture || !pointer) return;
      const point: Point = [from[0] + ((to[0] - from[0]) * step) / steps, from[1] + ((to[1] - from[1]) * step) / steps];
      const cell = geometry.clamped(geometry.cellAt(point));
      if (!isSame(cell, pointer.cell)) {
        this.cursor = this.act(() => gesture(cell));
        this.pointer = { cell, entry: point };
      } else if (this.mode().takesWarps && isSame(cell, this.cursor)) {
        const side = geometry.sides.find((side) => this.leavesBy(geometry, side, point));
        if (side !== undefined) this.cursor = this.act(() => gesture(geometry.wrapped(geometry.across(cell, side))));
        // The finger is now on the wrong side, and its way back must not undo the warp.
        if (!isSame(cell, this.cursor)) this.gesture = undefined;
      }
    }
  }

  /** Whether the pointer heads out through a warp, and is not just running along the rim. */
  private leavesBy(geometry: Geometry, side: number, point: Point): boolean {
    const { cursor, pointer } = this;
    if (!pointer || !geometry.hasWarp(cursor, side)) return false;
    const angle = (side * Math.PI) / 180;
    const outward = (from: Point) => (point[0] - from[0]) * Math.cos(angle) + (point[1] - from[1]) * Math.sin(angle);
    const isDirect = outward(pointer.entry) > 0.7 * distance(pointer.entry, point);
    return isDirect && outward(geometry.center(cursor)) > CELL / 2 + WARP_REACH;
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
      if (geometry.contains(next) || (geometry.hasWarp(cursor, side) && (!gesture || this.mode().takesWarps)))
        this.cursor = gesture ? this.act(() => gesture(geometry.wrapped(next))) : geometry.wrapped(next);
    }
    event.preventDefault();
    this.svg.classList.toggle("holding", this.gesture !== undefined);
    this.desk.redraw();
    this.reveal([this.cursor]);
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
      ...lines.filter(isAmong).map((line) => `line of ${labelAt(line[0]) ?? "no colour yet"}`),
      this.gesture && "holding",
    ];
    setText(
      "cursor",
      `Row ${this.cursor[0]}, column ${this.cursor[1]}: ${contents.filter(Boolean).join(", ") || "empty"}`,
    );
  }
}
