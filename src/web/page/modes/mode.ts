import type { Point } from "../geometry";
import type { Overlay } from "../picture";
import type { Cell } from "../protocol";

/** What goes on from a press to its release. It gives the cell that the cursor should then be in. */
export type Gesture = (to: Cell) => Cell;

/** One tab: what it shows, and what the board does under it. */
export interface Mode {
  /** Brings the panel up to date, and says what to draw on the board. */
  present(): Overlay;
  /** Whether a drag goes through warps. */
  readonly takesWarps?: boolean;
  /** Called when the tab is chosen. */
  enter?(): void;
  /** A press on or beside `cell`; a key has no `point`. */
  press?(cell: Cell, point?: Point): Gesture | undefined;
  /** Returns whether the key was used. `side` is the side of the cell that it points to, if it is an arrow. */
  key?(event: KeyboardEvent, cell: Cell, side: number | undefined): boolean;
}
