"""New puzzles."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from . import _native
from ._board import Board, Solution, board_of, solution_of
from ._options import Options, solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Puzzle:
    """A generated board, which states its rules, and its solution if it has one.

    `rating` is from 1 to 10, and `grade` is "easy", "medium" or "hard", if it is unique.
    `record` is the line of JSON that `flowsat generate --format json` writes, with its
    line break.
    """

    board: Board
    solution: Solution | None
    rating: float | None
    grade: str | None
    record: str = field(repr=False, compare=False)

    def _repr_svg_(self) -> str:
        return self.board.draw("svg")


def generate(
    size: int | tuple[int, int],
    count: int | None = 1,
    *,
    colors: int | None = None,
    bridges: int = 0,
    walls: int = 0,
    holes: int = 0,
    warps: int = 0,
    hexes: bool = False,
    grade: Literal["easy", "medium", "hard"] | None = None,
    solutions: Literal["one", "none", "several"] = "one",
    **options: Unpack[Options],
) -> Iterator[Puzzle]:
    """`count` puzzles, or with None no end of them, each made when it is asked for.

    `size` is a side, or a width and a height. Each puzzle is proved to have one solution
    under the rules given, or as many as `solutions` says, and no two have the same
    `Board.key`. Without `colors`, it has as few as come readily. A seed gives the
    puzzles that the program gives. See `Options` for the keywords; the timeout is for
    each puzzle.

    A request that cannot fit raises `ValueError` at once. One that no attempt meets, or
    a small board that has no more puzzles, raises `NotDecided`.
    """
    if isinstance(size, str):
        raise TypeError(f"size is a number or (width, height), not the text {size!r}")
    if "max_memory" in options:
        raise TypeError("generate takes no max_memory; each search of its own is short")
    if "colours" in options:
        raise TypeError("the keyword is spelt colors")
    width, height = size if isinstance(size, (tuple, list)) else (size, size)
    features = (bridges, walls, holes, warps)
    if min(width, height, *features, count or 0) < 0 or (
        colors is not None and colors < 1
    ):
        raise ValueError("no number may be negative, and colors must be at least 1")
    series = solver(options).generate(
        (width, height, hexes), colors, features, grade, solutions
    )
    indexes = itertools.count() if count is None else range(count)
    return (_puzzle(series, index) for index in indexes)


def _puzzle(series: _native.Series, index: int) -> Puzzle:
    board, paths, rated, record = series.get(index)
    rating, grade = rated or (None, None)
    solution = None if paths is None else solution_of(board, paths)
    return Puzzle(board_of(board), solution, rating, grade, record)
