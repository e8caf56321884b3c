"""The exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._board import Solution


class NotDecided(Exception):
    """A limit was reached. That is never evidence that there is no solution.

    After `shortest`, `best` is the shortest solution found, if any, and no solution is
    shorter than `bound`.
    """

    def __init__(
        self, reason: str, best: Solution | None = None, bound: int | None = None
    ) -> None:
        super().__init__(reason)
        self.best = best
        self.bound = bound


class ReadError(ValueError):
    """The input cannot be read. `line` and `column` count from 1, where they are known."""

    def __init__(
        self, why: str, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(why)
        self.line = line
        self.column = column
