// What passes between the page and `../engine`, which has the same types.

export type Cell = readonly [row: number, column: number];
export type Edge = readonly [Cell, Cell];
export type Line = readonly Cell[];
/** Each path as the numbers of its cells, row by row. */
export type Solution = number[][];
export type Ink = [label: string, rgb: number[]];
export type Tiling = "square" | "hex";
export type Warp = { row: number } | { column: number };

export interface Draft {
  width: number;
  height: number;
  tiling: Tiling;
  dots: { label: string; cell: Cell }[];
  bridges: Cell[];
  holes: Cell[];
  walls: Edge[];
  warps: Warp[];
  kept_inks?: Ink[];
}

export interface Rules {
  covers_board: boolean;
  no_zigzag: boolean;
}

/** Lines from dots, loose pieces, and edges that are ruled out. */
export interface Drawn {
  lines: Line[];
  crosses: Edge[];
}

export interface Edges {
  on: Edge[];
  off: Edge[];
}

/** Which puzzle of which file of several. */
export interface Bookmark {
  pack: string;
  index: number;
  count: number;
}

/** What the user has in hand: a board, its rules, and the play on it. */
export interface Work extends Drawn {
  draft: Draft;
  rules: Rules;
  /** Where the last edge was drawn. */
  last?: Cell;
  bookmark?: Bookmark;
  /** Whether the board came with no rules, and the user has not chosen any since. */
  assumes_rules?: boolean;
}

export interface Look {
  inks: Ink[];
  /** What the draft lacks to be a board. */
  gap: string | null;
  standing: {
    joined: number;
    pairs: number;
    filled: number;
    places: number;
    is_solved: boolean;
    fault: string | null;
    /** Those that still matter. */
    crosses: Edge[];
  } | null;
}

export type Change =
  | { tool: "dot"; cell: Cell; label?: string }
  | { tool: "move"; from: Cell; to: Cell }
  | { tool: "bridge" | "hole" | "erase"; cell: Cell }
  | { tool: "wall"; between: Edge }
  | { tool: "warp"; warp: Warp }
  | { tool: "shape"; width: number; height: number; tiling: Tiling }
  | { tool: "clear" };

export interface Hand {
  drawn: Drawn;
  trail: Line;
}

export interface Pencilled {
  lines: { ends: Edge; label: string | null; is_new: boolean }[];
  crosses: Edge[];
}

/** A step, or one move in a supposition. */
export interface Stage extends Edges {
  text: string;
  because: Cell[];
}

export interface Step extends Stage {
  technique: string;
  is_a_pattern: boolean;
  assumes: string | null;
  supposed: Edge[];
  walk: Stage[];
}

export interface Rating {
  rating: number | null;
  grade: string | null;
}

export interface Explanation {
  steps: Step[];
  conclusion: Rating | { text: string; because: Cell[]; after: Edges };
}

export interface Hint {
  step: Step;
  before: Edges;
  /** What to take back. */
  wrong?: Edges;
}

export type FileKind = "text" | "svg" | "dimacs" | "dlx";

export interface Reading {
  draft: Draft;
  /** What a picture shows as played. */
  drawn: Drawn;
  notes: string[];
  count: number;
  /** Those that the file states. */
  rules: Rules | null;
}

/** The requests that need no search: what each takes, and what it gives. */
export interface Calls {
  look: [{ work: Work }, Look];
  edit: [{ draft: Draft; change: Change }, Draft];
  grab: [{ work: Work; cell: Cell }, Hand | null];
  drag: [{ work: Work; trail: Line; to: Cell }, Hand];
  amend: [{ work: Work; added: Edges; removed: Edges }, Drawn];
  marks: [{ draft: Draft; before: Edges; new: Edge[] }, Pencilled];
  text: [{ draft: Draft }, string];
}

/** The same, for those that may search. */
export interface Questions {
  verdict: [object, { solutions: 0 | 1 | 2; differences: Cell[] }];
  proper: [object, Rules[]];
  /** With no steps. */
  conclusion: [object, Explanation];
  explain: [object, Explanation];
  solve: [object, Solution | null];
  solutions: [{ most: number }, { found: Solution[]; is_all: boolean; limit: string | null }];
  count: [object, string];
  hint: [object, Hint | null];
  repair: [object, { draft: Draft; edits: string[] }];
  generate: [{ side: number; terrain: string; grade: string | null; seed: number }, Draft];
  export: [{ file: FileKind; shown: Edges; is_light: boolean }, string];
}

export type Reply = { ok: unknown } | { refused: string } | { undecided: string };

export interface Progress {
  text: string;
  /** Negative if the total is unknown. */
  share: number;
}

export interface Job {
  /** With a worker's first job. */
  module: WebAssembly.Module | undefined;
  request: object;
  file: Uint8Array | undefined;
}

export type Report = { progress: Progress } | { reply: Reply; milliseconds: number };
