"""A Gymnasium environment. It needs the extra: pip install 'flowsat[gym]'.

>>> import gymnasium
>>> env = gymnasium.make("flowsat.gym:FlowSat-v0", size=7, bridges=1)
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._board import HOLE, Board, BoardLike, Cell, Solution, native
from ._generating import generate
from ._options import solver

Observation = NDArray[np.int32]


class _Game:
    """The library's game, which is copied and pickled by making its moves again."""

    def __init__(self, board: Board, moves: Iterable[tuple[Cell, int]] = ()) -> None:
        self.native = _native.Game(native(board))
        self._board = board
        self._moves: list[tuple[Cell, int]] = []
        for move in moves:
            self.advance(*move)

    def advance(self, tip: Cell, side: int) -> bool:
        self._moves.append((tip, side))
        return self.native.advance(tip, side)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Game, (self._board, self._moves)


class FlowSatEnv(gymnasium.Env[Observation, np.int64]):
    """Draws a puzzle's paths one move at a time. Each reset makes a proved-unique puzzle.

    `size` and the other keywords are those of `flowsat.generate`, but both rules are on
    by default. `reset(options={"board": ...})` plays a board of your own, of the same
    size and tiling, under the rules that it states, or if it states none, under the
    environment's.

    An action is `(row * width + column) * sides + side`. It takes the tip of a line in
    that cell across that side, and straight over any bridges. The sides of a square are
    east, south, west and north; those of a hexagon run clockwise from north-east. An
    action that `action_masks` rules out changes nothing.

    An observation has these numbers for each cell, in an array of (height, width, 6):
    the board's `grid`; the colour drawn there, or in a bridge's horizontal lane; the
    colour in its vertical lane; a bit for each open side; a bit for each side that a
    line crosses; and 1 for a tip.

    An episode ends when no move is left, or with `stop_early` as soon as no solution
    holds the lines. The reward is 1 for the move that solves the puzzle, and otherwise 0.
    It is truncated after four steps for each cell.
    """

    def __init__(
        self,
        size: int | tuple[int, int] = 7,
        *,
        covers_board: bool = True,
        no_zigzag: bool = True,
        stop_early: bool = False,
        render_mode: str | None = None,
        **request: Any,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f'render_mode must be "ansi" or None, not {render_mode!r}')
        if "seed" in request or "count" in request:
            raise TypeError("each reset makes one puzzle; give the seed to reset()")
        self.render_mode = render_mode
        self._stop_early = stop_early
        self._request: dict[str, Any] = dict(
            request, size=size, covers_board=covers_board, no_zigzag=no_zigzag
        )
        generate(**self._request)  # It refuses a bad request now, and makes nothing.
        width, height = size if isinstance(size, (tuple, list)) else (size, size)
        self._shape = (height, width, 6 if request.get("hexes") else 4)
        self.action_space = spaces.Discrete(height * width * self._shape[2])
        self._most = max(63, height * width)
        self.observation_space = spaces.Box(
            HOLE, self._most, (height, width, 6), np.int32
        )

    board: Board
    """The puzzle of this episode."""
    solution: Solution | None
    """Its solution, if it was generated."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a new puzzle. The info holds "action_mask" and "is_success"."""
        super().reset(seed=seed)
        if unknown := set(options or ()) - {"board"}:
            raise ValueError(f'the only option is "board", not {min(unknown)!r}')
        if options:
            self.board, self.solution = self._fitting(options["board"]), None
        else:
            own_seed = int(self.np_random.integers(2**63))
            puzzle = next(generate(**self._request, seed=own_seed))
            self.board, self.solution = puzzle.board, puzzle.solution
        self._game, self._steps = _Game(self.board), 0
        return self._observation(), self._info()

    def step(
        self, action: np.int64 | int
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Makes one move, if it is legal."""
        row, column, side = map(int, np.unravel_index(action, self._shape))
        has_moved = self._game.advance((row, column), side)
        self._steps += 1
        info = self._info()
        is_over = not info["action_mask"].any() or (
            self._stop_early and not self.can_complete()
        )
        is_late = not is_over and self._steps >= 4 * self._shape[0] * self._shape[1]
        reward = float(has_moved and info["is_success"])
        return self._observation(), reward, is_over, is_late, info

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether it can be made without breaking a rule at once."""
        mask = np.zeros(self._shape, np.bool_)
        for (row, column), side in self._game.native.moves():
            mask[row, column, side] = True
        return mask.ravel()

    def can_complete(self) -> bool:
        """Whether some solution holds the lines that are drawn."""
        return solver({}).can_win(native(self.board), self._game.native)

    def render(self) -> Any:
        """In the mode "ansi", a grid of labels."""
        if self.render_mode is None:
            return None
        return self._game.native.draw().decode()

    def _fitting(self, source: BoardLike) -> Board:
        board = Board(source)
        width, height, sides = native(board).shape()
        if (height, width, sides) != self._shape:
            raise ValueError("the board must have this environment's size and tiling")
        if max(board.numbers.values()) > self._most:
            raise ValueError(f"the board's colours must be numbered up to {self._most}")
        if native(board).states_rules():
            return board
        rules = {name: self._request[name] for name in ("covers_board", "no_zigzag")}
        return Board(board, **rules)

    def _observation(self) -> Observation:
        return np.array(self._game.native.planes(), np.int32).reshape(
            *self._shape[:2], 6
        )

    def _info(self) -> dict[str, Any]:
        mask = self.action_masks().astype(np.int8)
        return {"action_mask": mask, "is_success": self._game.native.is_won()}


FlowSatEnv.metadata = {"render_modes": ["ansi"], "render_fps": 4}
gymnasium.register("FlowSat-v0", "flowsat.gym:FlowSatEnv")
