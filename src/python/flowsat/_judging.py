"""Checking answers and plays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._board import Answer, BoardLike, Cell, Solution, answer_text, native, play_text
from ._options import Options, solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Fault:
    """A broken rule. It prints as its `text`.

    `kind` is a name such as "not_joined", "zigzag", "uncovered_cell" or "no_answer".
    `cell` and `label` say where it is and whose, if that applies.
    """

    kind: str
    text: str
    cell: Cell | None
    label: str | None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Verdict:
    """What `verify` made of an answer. It is true if the answer is `valid`.

    `score` is 1.0 just when it is valid. Otherwise it is the number of right paths, over
    one more than the number of colours. Paths are right if they are whole, draw at
    least one cell, and some solution has them all.
    """

    valid: bool
    score: float
    faults: tuple[Fault, ...]

    def __bool__(self) -> bool:
        return self.valid


_VALID = Verdict(True, 1.0, ())


def verify(
    board: BoardLike, answer: Answer | None, **options: Unpack[Options]
) -> Verdict:
    """Checks and scores an answer. See `Options` for the keywords.

    The answer is a `Solution`, a grid as rows or an array, a mapping from labels to
    cells, or any text, of which the last answer counts. The text "No Solutions" is valid
    if it is true. What cannot be read, None included, is no error, and scores 0.
    """
    own, judge = native(board), solver(options)
    if isinstance(answer, Solution) and judge.is_solution(own, answer._paths):
        return _VALID
    score, faults = judge.score(
        own, b"" if answer is None else answer_text(own, answer)
    )
    if not faults:
        return _VALID
    return Verdict(False, score, tuple([Fault(*fault) for fault in faults]))


def can_complete(board: BoardLike, play: Answer, **options: Unpack[Options]) -> bool:
    """Whether some solution holds all that is played. See `Options` for the keywords.

    The play is lines from the endpoints, in any form that `verify` takes. One that
    breaks a rule cannot be completed, and one that cannot be read raises `ReadError`.
    """
    own = native(board)
    return solver(options).can_complete(own, play_text(own, play))
