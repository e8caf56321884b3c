"""Hints and explanations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ._board import Answer, BoardLike, Cell, Solution, native, play_text, solution_of
from ._judging import Fault
from ._options import Options, solver

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Step:
    """One reason in one place. It prints as its `text`.

    It draws the edges `on` and rules out those `off`. `because` is the cells to look at,
    and `assumes` what it takes for granted beyond the rules, which is proved. `walk`
    goes through a supposition one move at a time.
    """

    technique: str
    text: str
    on: list[tuple[Cell, Cell]]
    off: list[tuple[Cell, Cell]]
    because: list[Cell]
    assumes: str | None
    walk: list[str]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Hint:
    """What to do next. It prints as its `text`. By `kind`:

    "path": `shown` has the whole path of the one colour in `labels`.
    "step": `step` is the next deduction.
    "solved": the play is the solution `shown`.
    "take_back": no solution has the play, and one has it without the `labels`. With
        `why`, it is enough to take back the `on` and `off` of `step`, which says why.
    "illegal": the play has these `faults` already.
    "unsolvable": the board has no solution.
    """

    kind: Literal["path", "step", "solved", "take_back", "illegal", "unsolvable"]
    text: str
    labels: tuple[str, ...]
    shown: Solution | None
    step: Step | None
    faults: tuple[Fault, ...]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Explanation:
    """How a person could solve a board, or see that it has no solution.

    The `steps` end in `solution`, or else in the `obstacle`. `rating` is from 1 to 10,
    and `grade` is "easy", "medium" or "hard". Both are None unless the board is proved
    unique. It is `ambiguous` if it is proved to have several solutions.
    """

    steps: tuple[Step, ...]
    solution: Solution | None
    obstacle: str | None
    ambiguous: bool
    rating: float | None
    grade: str | None


def hint(
    board: BoardLike,
    play: Answer | None = None,
    *,
    label: str | None = None,
    why: bool = False,
    steps: Sequence[Step] = (),
    **options: Unpack[Options],
) -> Hint:
    """Goes on from `play`, which is as for `can_complete`. See `Options` for the keywords.

    It reveals the path of `label`, or the shortest one left. With `why`, it gives one
    step with its reason instead. The `steps` that it gave before count as played.
    """
    if why and label is not None:
        raise ValueError("a step is not about one colour; give label or why")
    own = native(board)
    played = None if play is None else play_text(own, play)
    more = [x for s in steps for x in s.on], [x for s in steps for x in s.off]
    kind, text, labels, shown, step, faults = solver(options).hint(
        own, played, more, label, why
    )
    return Hint(
        kind,
        text,
        tuple(labels),
        None if shown is None else solution_of(own, shown),
        None if step is None else Step(*step),
        tuple(Fault(*fault) for fault in faults),
    )


def explain(board: BoardLike, **options: Unpack[Options]) -> Explanation:
    """Solves by named steps and rates the puzzle. See `Options` for the keywords."""
    own = native(board)
    steps, solved, obstacle, ambiguous = solver(options).explain(own)
    solution = None if solved is None else solution_of(own, solved[0])
    rating, grade = (solved and solved[1]) or (None, None)
    taken = tuple(Step(*step) for step in steps)
    return Explanation(taken, solution, obstacle, ambiguous, rating, grade)
