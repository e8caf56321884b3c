// Draws a board, and whatever is shown on it, into an SVG element. The style sheet gives widths and shades.

import { shape } from "./dom";
import { CELL, distance, edgesOf, Geometry, isSame, type Point } from "./geometry";
import type { Cell, Draft, Edge, Line, Look, Pencilled } from "./protocol";
import type { Bounds } from "./viewport";

/** What a reason points at, over the lines and crosses that were there before it. */
export interface Marks extends Partial<Pencilled> {
  cells?: Cell[];
  supposed?: Edge[];
  ruled_out?: Edge[];
}

export interface Overlay {
  lines?: readonly Line[];
  marks?: Marks;
  /** Whether its words point at it, so that it must be in view. */
  isAStep?: boolean;
}

const MARGIN = 22;
const WARP_MARGIN = 14;

const trace = (runs: readonly (readonly Point[])[], close = "") =>
  runs.map((run) => `M${run.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ")}${close}`).join("");

export class Picture {
  private readonly geometry: Geometry;
  private readonly inks: Map<string | null | undefined, number[]>;
  private readonly holes: Set<string>;

  constructor(
    private readonly draft: Draft,
    look: Look,
  ) {
    this.geometry = new Geometry(draft);
    this.inks = new Map(look.inks);
    this.holes = new Set(draft.holes.map(String));
  }

  draw(svg: SVGSVGElement, { lines = [], marks }: Overlay, cursor: Cell): Bounds {
    const labels = new Map(this.draft.dots.map((dot) => [String(dot.cell), dot.label]));
    const played = lines.map((line) => ({
      label: labels.get(String(line[0])) ?? null,
      edges: edgesOf(line),
      kind: "pipe",
    }));
    const pencilled = (marks?.lines ?? []).map(({ ends, label, is_new }) => ({
      label,
      edges: [ends],
      kind: is_new ? "pipe" : "pipe old",
    }));
    const strokes = [...played, ...pencilled];
    const tips = lines.flatMap((line) => {
      const [label, cell] = [labels.get(String(line[0])), line.at(-1)];
      return label && cell ? [{ cell, label }] : [];
    });
    const [margin, [width, height]] = [MARGIN + (this.draft.warps.length ? WARP_MARGIN : 0), this.geometry.size];
    const far = margin - MARGIN + 6;
    svg.replaceChildren(
      this.hatching(),
      this.tiles(
        "floor",
        this.geometry.cells().filter((cell) => this.isFloor(cell)),
      ),
      this.tiles("hole", this.draft.holes),
      this.tiles("highlight", marks?.cells ?? []),
      ...this.borders(),
      shape("path", { class: "underpass", d: trace(this.draft.bridges.flatMap((cell) => this.underpass(cell))) }),
      ...this.pipes(
        strokes.map(({ edges, ...stroke }) => ({ ...stroke, runs: edges.flatMap((edge) => this.step(edge)) })),
      ),
      ...this.draft.bridges.flatMap((cell) => this.bridge(cell, strokes)),
      shape("path", { class: "supposed", d: trace(marks?.supposed?.flatMap((edge) => this.step(edge)) ?? []) }),
      shape("path", { class: "crossed", d: trace(marks?.crosses?.flatMap((edge) => this.cross(edge, 4)) ?? []) }),
      shape("path", { class: "ruled-out", d: trace(marks?.ruled_out?.flatMap((edge) => this.cross(edge, 6)) ?? []) }),
      ...tips
        .filter(({ cell }) => !labels.has(String(cell)))
        .map(({ cell, label }) => this.dot("tip", cell, label, 8.5)),
      ...this.draft.dots.map(({ cell, label }) => this.dot("dot", cell, label, 14.5)),
      ...this.rulers(margin),
      this.tiles("cursor", [cursor]),
    );
    return [
      [-margin, -margin],
      [width + far, height + far],
    ];
  }

  private hatching(): SVGElement {
    const size = { width: 8, height: 8, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
    const pattern = shape("pattern", { id: "hatching", ...size });
    pattern.append(shape("path", { d: "M4,0 4,8" }));
    return pattern;
  }

  private isFloor(cell: Cell): boolean {
    return this.geometry.contains(cell) && !this.holes.has(String(cell));
  }

  private paint(label: string | null): string {
    const ink = this.inks.get(label);
    return ink ? `rgb(${ink.join()})` : "#8890a8";
  }

  private tiles(kind: string, cells: readonly Cell[]): SVGElement {
    const { geometry } = this;
    const outlines = cells.map((cell) => geometry.sides.map((side) => geometry.corners(cell, side)[0]));
    return shape("path", { class: kind, d: trace(outlines, "Z") });
  }

  private borders(): SVGElement[] {
    const { geometry, draft } = this;
    const warps = draft.warps.flatMap((warp) => {
      const [one, other]: Edge =
        "row" in warp
          ? [
              [warp.row, 0],
              [warp.row, draft.width - 1],
            ]
          : [
              [0, warp.column],
              [draft.height - 1, warp.column],
            ];
      return [
        [one, geometry.sideTowards(one, other)],
        [other, geometry.sideTowards(other, one)],
      ] as const;
    });
    const gaps = new Set(warps.map(String));
    const sides = geometry
      .cells()
      .filter((cell) => this.isFloor(cell))
      .flatMap((cell) => geometry.sides.map((side) => [cell, side] as const));
    const rim = sides.filter((at) => !this.isFloor(geometry.across(...at)) && !gaps.has(String(at)));
    const arrow = (cell: Cell, side: number) => [
      geometry.polar(cell, side - 16, 26),
      geometry.polar(cell, side, 32),
      geometry.polar(cell, side + 16, 26),
    ];
    return [
      shape("path", { class: "rim", d: trace(rim.map((at) => geometry.corners(...at))) }),
      shape("path", { class: "warp", d: trace(warps.map((at) => arrow(...at))) }),
      shape("path", {
        class: "wall",
        d: trace(draft.walls.map(([one, other]) => geometry.corners(one, geometry.sideTowards(one, other)))),
      }),
    ];
  }

  /** Each half by itself, so that a warp leaves by one rim and enters by the other. */
  private step([from, to]: Edge): Point[][] {
    const side = this.geometry.sideTowards(from, to);
    return [this.half(from, side, CELL / 2), this.half(to, side + 180, CELL / 2).reverse()];
  }

  private half(cell: Cell, side: number, length: number): Point[] {
    return [this.geometry.center(cell), this.geometry.polar(cell, side, length)];
  }

  /** On both rims, if it is a warp. */
  private cross(edge: Edge, size: number): Point[][] {
    const [[, near], [far]] = this.step(edge) as [[Point, Point], [Point]];
    return (distance(near, far) < 1 ? [near] : [near, far]).flatMap(([x, y]) =>
      [-size, size].map((drop): Point[] => [
        [x - size, y - drop],
        [x + size, y + drop],
      ]),
    );
  }

  /** A casing under each, so that a pale colour shows on a pale floor. */
  private pipes(strokes: { label: string | null; kind: string; runs: Point[][] }[]): SVGElement[] {
    const paths = strokes.map(({ label, kind, runs }) => ({ class: kind, stroke: this.paint(label), d: trace(runs) }));
    return [
      ...paths.map(({ d, ...path }) => shape("path", { class: `${path.class} casing`, d })),
      ...paths.map((path) => shape("path", path)),
    ];
  }

  private underpass(cell: Cell): Point[][] {
    const [x, y] = this.geometry.center(cell);
    return [-9, 9].map((aside) => [
      [x + aside, y - 19],
      [x + aside, y + 19],
    ]);
  }

  /** The level lane is a railed deck, drawn over whatever takes the upright one. */
  private bridge(cell: Cell, strokes: { label: string | null; kind: string; edges: Edge[] }[]): SVGElement[] {
    const [west, east] = (["w", "e"] as const).map((compass) => this.geometry.side(cell, compass) ?? 0) as [
      number,
      number,
    ];
    // On hexagons the lane bends, so the deck is an arch.
    const { geometry } = this;
    const halfway = (one: Point, other: Point): Point => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
    const control = (side: number) => geometry.polar(cell, side, 9);
    const bend = (side: number) => `Q${String(control(side))} ${String(halfway(control(west), control(east)))}`;
    const deck = `M${String(geometry.polar(cell, west, 16))}${bend(west)}Q${String(control(east))} ${String(geometry.polar(cell, east, 16))}`;
    const riders = strokes.flatMap(({ edges, ...stroke }) => {
      const level = edges.filter((edge) => edge[0][0] === edge[1][0] && edge.some((end) => isSame(end, cell)));
      const sides = level.map(([one, other]) => this.geometry.sideTowards(cell, isSame(one, cell) ? other : one));
      const half = (side: number) => `M${String(this.geometry.polar(cell, side, 20.5))}${bend(side)}`;
      return sides.length ? [{ ...stroke, d: sides.map(half).join("") }] : [];
    });

    return [
      shape("path", { class: "rails", d: deck }),
      shape("path", { class: "deck", d: deck }),
      ...riders.map(({ kind, d }) => shape("path", { class: `${kind} rider casing`, d })),
      ...riders.map(({ kind, d, label }) => shape("path", { class: `${kind} rider`, stroke: this.paint(label), d })),
    ];
  }

  private dot(kind: string, cell: Cell, label: string, radius: number): SVGElement {
    const [[x, y], [red = 0, green = 0, blue = 0]] = [this.geometry.center(cell), this.inks.get(label) ?? []];
    const size = radius * Math.min(1.2, 2.3 / [...label].length);
    const group = shape("g", { class: kind, "data-cell": String(cell) });
    group.append(
      shape("circle", { cx: x, cy: y, r: radius, fill: this.paint(label) }),
      shape(
        "text",
        { x, y: y + 0.36 * size, "font-size": size, fill: 3 * red + 6 * green + blue > 1150 ? "#101218" : "#fff" },
        label,
      ),
    );
    return group;
  }

  /** Reasons name cells by these numbers. */
  private rulers(margin: number): SVGElement[] {
    const { geometry, draft } = this;
    const size = Math.min(19, 8 + Math.max(draft.width, draft.height) * 0.55);
    const number = (value: number, [x, y]: Point) =>
      shape("text", { class: "ruler", x, y: y + 0.36 * size, "font-size": size }, String(value));
    return [
      ...Array.from({ length: draft.width }, (_, column) =>
        number(column, [geometry.center([0, column])[0], 10 - margin]),
      ),
      ...Array.from({ length: draft.height }, (_, row) => number(row, [10 - margin, geometry.center([row, 0])[1]])),
    ];
  }
}
