// The project's own boards.

import plain5 from "../../../puzzles/plain-5x5.txt";
import plain7 from "../../../puzzles/plain-7x7.txt";
import plain9 from "../../../puzzles/plain-9x9.txt";
import bridges9 from "../../../puzzles/bridges-9x9.txt";
import walls8 from "../../../puzzles/walls-8x8.txt";
import holes9 from "../../../puzzles/holes-9x9.txt";
import warps7 from "../../../puzzles/warps-7x7.txt";
import hexes8 from "../../../puzzles/hexes-8x7.txt";
import plain14 from "../../../puzzles/plain-14x14.txt";

export const FIRST_BOARD = plain7;

export const EXAMPLES = {
  "Warm-up, 5×5": plain5,
  "Plain, 7×7": plain7,
  "Plain, 9×9": plain9,
  "Bridges, 9×9": bridges9,
  "Walls, 8×8": walls8,
  "Holes, 9×9": holes9,
  "Warps, 7×7": warps7,
  "Hexes, 8×7": hexes8,
  "Large, 14×14": plain14,
};
