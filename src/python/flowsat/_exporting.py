"""Handing a board to a SAT or exact-cover solver."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from ._board import BoardLike, Solution, native, solution_of
from ._errors import NotDecided
from ._options import Options, solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


def export(
    board: BoardLike,
    to: Literal["dimacs", "wcnf", "dlx", "dlx2"] = "dimacs",
    *,
    purpose: Literal["counting", "deciding"] | None = None,
    colors: Literal["binary", "one-hot"] = "binary",
    **options: Unpack[Options],
) -> str:
    """The text of a file for another solver. See `Options` for the keywords.

    In DIMACS the models are the solutions, one to one. If only the verdict matters,
    purpose="deciding" is far easier to refute. The optimum of "wcnf" is the length of
    the shortest solution.
    """
    return solver(options).export(native(board), to, purpose, colors).decode()


def decode(
    exported: str | bytes, answer: str | bytes | Iterable[int]
) -> Solution | None:
    """The solution in a solver's answer to the text that `export` gave.

    The answer is what the solver printed, or a model as numbers. None means that the
    solver says there is no solution. If it gave up, or has not proved an optimum that it
    prints, that raises `NotDecided`. An answer that does not fit raises `ReadError`.
    """
    if not isinstance(answer, (str, bytes)):
        answer = "".join(f"{literal} " for literal in answer) + "0"
    file, reply = (x.encode() if isinstance(x, str) else x for x in (exported, answer))
    board, paths, doubt = solver({}).decode(file, reply)
    solution = None if paths is None else solution_of(board, paths)
    if doubt is not None:
        raise NotDecided(doubt, solution)
    return solution
