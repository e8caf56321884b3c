// Where cells and their sides are drawn. A cell is 40 units high, and the first starts at the origin.

import type { Cell, Draft, Edge, Warp } from "./protocol";

export type Point = readonly [x: number, y: number];
export type Compass = "n" | "ne" | "e" | "se" | "s" | "sw" | "w" | "nw";

export const CELL = 40;
const HEX_RADIUS = CELL / Math.sqrt(3);
const SQUARE_ANGLES: Partial<Record<Compass, number>> = { e: 0, s: 90, w: 180, n: 270 };
const HEX_ANGLES: Partial<Record<Compass, number>> = { se: 30, s: 90, sw: 150, nw: 210, n: 270, ne: 330 };

export const isSame = (one: Cell | undefined, other: Cell | undefined) =>
  one?.[0] === other?.[0] && one?.[1] === other?.[1];
export const isSameEdge = ([one, other]: Edge, edge: Edge) =>
  [one, other].every((end) => edge.some((cell) => isSame(cell, end)));
export const edgesOf = (line: readonly Cell[]) => line.slice(1).map((to, index): Edge => [line[index] ?? to, to]);
export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));
export const distance = (one: Point, other: Point) => Math.hypot(one[0] - other[0], one[1] - other[1]);

export function least<T>(items: readonly T[], cost: (item: T) => number): T {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
}

/** A side goes by its angle in degrees, clockwise from the east. Cells off the board have places too. */
export class Geometry {
  readonly isHex: boolean;
  readonly sides: number[];
  readonly size: Point;

  constructor(private readonly draft: Draft) {
    this.isHex = draft.tiling === "hex";
    this.sides = Object.values(this.isHex ? HEX_ANGLES : SQUARE_ANGLES);
    this.size = this.isHex
      ? [HEX_RADIUS * (1.5 * draft.width + 0.5), CELL * (draft.height + 0.5)]
      : [CELL * draft.width, CELL * draft.height];
  }

  cells(): Cell[] {
    const { width, height } = this.draft;
    return Array.from({ length: width * height }, (_, index) => [Math.floor(index / width), index % width]);
  }

  contains([row, column]: Cell): boolean {
    return row >= 0 && column >= 0 && row < this.draft.height && column < this.draft.width;
  }

  /** The cell that stands for this one if the board is taken as a torus. */
  wrapped([row, column]: Cell): Cell {
    const wrap = (at: number, size: number) => ((at % size) + size) % size;
    return [wrap(row, this.draft.height), wrap(column, this.draft.width)];
  }

  /** The cell of the board that is nearest to this one. */
  clamped([row, column]: Cell): Cell {
    return [clamp(row, 0, this.draft.height - 1), clamp(column, 0, this.draft.width - 1)];
  }

  /** The warp that could lead out by this side. */
  warpAt(cell: Cell, side: number): Warp | undefined {
    const next = this.across(cell, side);
    if (this.contains(next)) return undefined;
    return next[0] === cell[0] ? { row: cell[0] } : next[1] === cell[1] ? { column: cell[1] } : undefined;
  }

  hasWarp(cell: Cell, side: number): boolean {
    const warp = JSON.stringify(this.warpAt(cell, side));
    return this.draft.warps.some((own) => JSON.stringify(own) === warp);
  }

  /** Of the sides near `point` that are wanted, the nearest, and how far it is. */
  nearestSide(point: Point, isWanted: (cell: Cell, side: number) => boolean) {
    const near = this.cells().filter((cell) => distance(this.center(cell), point) < 1.5 * CELL);
    const sides = near.flatMap((cell) =>
      this.sides.map((side) => ({ cell, side, apart: distance(this.polar(cell, side, CELL / 2), point) })),
    );
    const wanted = sides.filter(({ cell, side }) => isWanted(cell, side));
    return wanted.length ? least(wanted, ({ apart }) => apart) : undefined;
  }

  center([row, column]: Cell): Point {
    if (!this.isHex) return [CELL * (column + 0.5), CELL * (row + 0.5)];
    return [HEX_RADIUS * (1.5 * column + 1), CELL * (row + (column % 2 === 0 ? 1 : 0.5))];
  }

  polar(cell: Cell, angle: number, length: number): Point {
    const [[x, y], radians] = [this.center(cell), (angle * Math.PI) / 180];
    return [x + length * Math.cos(radians), y + length * Math.sin(radians)];
  }

  corners(cell: Cell, side: number): [Point, Point] {
    const [half, radius] = this.isHex ? [30, HEX_RADIUS] : [45, CELL / Math.SQRT2];
    return [this.polar(cell, side - half, radius), this.polar(cell, side + half, radius)];
  }

  cellAt(point: Point): Cell {
    if (!this.isHex) return [Math.floor(point[1] / CELL), Math.floor(point[0] / CELL)];
    const left = Math.floor((point[0] / HEX_RADIUS - 1) / 1.5);
    const inColumn = (column: number): Cell => [Math.floor(point[1] / CELL - (column % 2 === 0 ? 0.5 : 0)), column];
    return least([inColumn(left), inColumn(left + 1)], (cell) => distance(this.center(cell), point));
  }

  across(cell: Cell, side: number): Cell {
    return this.cellAt(this.polar(cell, side, CELL));
  }

  /** On hexagons, east and west keep to the row. */
  side(cell: Cell, compass: Compass): number | undefined {
    if (!this.isHex) return SQUARE_ANGLES[compass];
    const isLow = cell[1] % 2 === 0;
    return HEX_ANGLES[compass === "e" ? (isLow ? "ne" : "se") : compass === "w" ? (isLow ? "nw" : "sw") : compass];
  }

  /** The side of `from` that leads to `to`, through a warp if need be. */
  sideTowards(from: Cell, to: Cell): number {
    const leading = (land: (cell: Cell) => Cell) =>
      this.sides.find((side) => isSame(land(this.across(from, side)), to));
    return leading((cell) => cell) ?? leading((cell) => this.wrapped(cell)) ?? 0;
  }
}
