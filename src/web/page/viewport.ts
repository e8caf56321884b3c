// Which part of the board is in view, and how large.

import { button, onPress } from "./dom";
import { CELL, clamp, type Point } from "./geometry";

/** In pixels: the most that a cell has when the board fits, and when it is zoomed. */
const [LARGEST_FIT, LARGEST_ZOOM] = [88, 130];

export type Bounds = readonly [from: Point, to: Point];

export class Viewport {
  private bounds: Bounds = [
    [0, 0],
    [1, 1],
  ];
  private zoom = 1;
  private center: Point = [0, 0];

  constructor(private readonly svg: SVGSVGElement) {
    new ResizeObserver(() => this.apply()).observe(svg);
    onPress("fit", () => this.fit());
  }

  get isZoomed(): boolean {
    return this.zoom > 1;
  }

  /** A board of another size is shown whole. */
  hold(bounds: Bounds) {
    if (String(bounds) === String(this.bounds)) return;
    this.bounds = bounds;
    this.fit();
  }

  fit() {
    this.zoom = 1;
    this.apply();
  }

  /** The point of the board under this point of the screen. */
  pointAt([x, y]: Point): Point {
    const { left, top, width, height } = this.svg.getBoundingClientRect();
    const scale = this.fitting() * this.zoom;
    return [this.center[0] + (x - left - width / 2) / scale, this.center[1] + (y - top - height / 2) / scale];
  }

  /** Brings what is under `from` on the screen under `to`, enlarged by `factor`. */
  move(from: Point, to: Point, factor = 1) {
    const held = this.pointAt(from);
    this.zoom = clamp(this.zoom * factor, 1, LARGEST_ZOOM / CELL / this.fitting());
    const now = this.pointAt(to);
    this.center = [this.center[0] + held[0] - now[0], this.center[1] + held[1] - now[1]];
    this.apply();
  }

  /** Moves, and zooms out if need be, until the cells with these centres are in view. */
  reveal(centers: Point[]) {
    if (!this.isZoomed || centers.length === 0) return;
    const spans = ([0, 1] as const).map((axis) => {
      const values = centers.map((center) => center[axis]);
      return [Math.min(...values) - CELL, Math.max(...values) + CELL] as const;
    });
    spans.forEach(
      ([low, high], axis) => (this.zoom = Math.max(1, this.zoom * Math.min(1, this.seen(axis) / (high - low)))),
    );
    const [x = 0, y = 0] = spans.map(([low, high], axis) =>
      clamp(this.center[axis] ?? 0, high - this.seen(axis) / 2, low + this.seen(axis) / 2),
    );
    this.center = [x, y];
    this.apply();
  }

  /** Pixels for each unit, when the board fits. */
  private fitting(): number {
    const [{ width, height }, [from, to]] = [this.svg.getBoundingClientRect(), this.bounds];
    return Math.min(width / (to[0] - from[0]), height / (to[1] - from[1]), LARGEST_FIT / CELL) || 1;
  }

  /** How many units are in view along an axis. */
  private seen(axis: number): number {
    const { width, height } = this.svg.getBoundingClientRect();
    return (axis === 0 ? width : height) / this.fitting() / this.zoom;
  }

  private apply() {
    const within = (axis: 0 | 1) => {
      const [low, high] = [this.bounds[0][axis] + this.seen(axis) / 2, this.bounds[1][axis] - this.seen(axis) / 2];
      return low < high ? clamp(this.center[axis], low, high) : (low + high) / 2;
    };
    const [[x, y], width, height] = [(this.center = [within(0), within(1)]), this.seen(0), this.seen(1)];
    this.svg.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
    button("fit").hidden = !this.isZoomed;
  }
}
