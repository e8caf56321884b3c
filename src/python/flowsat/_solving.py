"""Finding and counting solutions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._board import BoardLike, Solution, native, solution_of
from ._errors import NotDecided
from ._options import Options, solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Uniqueness:
    """What `unique` proved. It is true if there is exactly one solution.

    `solutions` holds none, the only one, or two of several.
    """

    solutions: tuple[Solution, ...]

    def __bool__(self) -> bool:
        return len(self.solutions) == 1


def solve(board: BoardLike, **options: Unpack[Options]) -> Solution | None:
    """One solution, or None if there is none. See `Options` for the keywords."""
    own = native(board)
    paths = solver(options).solve(own)
    return None if paths is None else solution_of(own, paths)


def solutions(board: BoardLike, **options: Unpack[Options]) -> Iterator[Solution]:
    """Every solution, once each, as they are asked for. See `Options` for the keywords.

    The timeout is for the whole list, from the first request. Dropping the iterator
    stops the search.
    """
    return _listed(solver(options), native(board))


def _listed(searcher: _native.Solver, board: _native.Board) -> Iterator[Solution]:
    listing = searcher.solutions(board)
    try:
        while (paths := listing.next()) is not None:
            yield solution_of(board, paths)
    finally:
        listing.close()


def count(board: BoardLike, **options: Unpack[Options]) -> int:
    """The exact number of solutions, without listing them. See `Options` for the keywords."""
    digits, total = solver(options).count(native(board)), 0
    # Python refuses to read more than some thousands of digits at once.
    for start in range(0, len(digits), 500):
        part = digits[start : start + 500]
        total = total * 10 ** len(part) + int(part)
    return total


def unique(board: BoardLike, **options: Unpack[Options]) -> Uniqueness:
    """Whether there is exactly one solution. See `Options` for the keywords."""
    own = native(board)
    found = solver(options).uniqueness(own)
    return Uniqueness(tuple(solution_of(own, paths) for paths in found))


def shortest(board: BoardLike, **options: Unpack[Options]) -> Solution | None:
    """The solution that uses the fewest cells, or None. See `Options` for the keywords.

    On a large board the proof may never end, so give a timeout. `NotDecided` then holds
    the best so far.
    """
    own = native(board)
    found = solver(options).shortest(own)
    if found is None:
        return None
    paths, bound, limit = found
    if limit is not None:
        raise NotDecided(limit, solution_of(own, paths), bound)
    return solution_of(own, paths)
