"""Boards and solutions."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias

from . import _native, _text
from ._errors import ReadError
from ._text import BRIDGE, HOLE

__all__ = ["BRIDGE", "HOLE", "Board", "Cell", "Solution", "read"]

Cell: TypeAlias = tuple[int, int]
Theme = Literal["dark", "light"]
Drawing = Literal["art", "grid", "box", "json", "svg"]
PuzzleFormat = Literal[
    "native",
    "plain",
    "sized",
    "json",
    "levels",
    "puzzlink",
    "contest",
    "pzprv3",
    "pairs",
]


class Array(Protocol):
    def tolist(self) -> Any: ...


Data: TypeAlias = "str | bytes | Sequence[Any] | Mapping[Any, Any] | Array"
BoardLike: TypeAlias = "Board | Data"
Answer: TypeAlias = "Solution | Data"


class _Drawn:
    """What boards and solutions both do."""

    __slots__ = ("_board", "_paths")
    _board: _native.Board
    _paths: _native.Paths | None

    @property
    def grid(self) -> list[list[int]]:
        """Rows of numbers: 0, `BRIDGE`, `HOLE`, or a colour as in `Board.numbers`.

        `numpy.asarray` gives the same. It shows no walls, warps or rules.
        """
        return self._board.grid(self._paths)

    def draw(self, format: Drawing = "art", theme: Theme = "dark") -> str:
        """As the program draws it. The theme is for SVG."""
        if str(format) == "png":
            raise ValueError("a PNG is no text; use png()")
        return self._board.draw(self._paths, format, theme).decode()

    def png(self, theme: Theme = "dark") -> bytes:
        """The contents of a PNG file."""
        return self._board.draw(self._paths, "png", theme)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        return numpy.array(self.grid, dtype=dtype)

    def _repr_svg_(self) -> str:
        return self.draw("svg")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Drawn):
            return NotImplemented
        return self._paths == other._paths and self._board == other._board


class Board(_Drawn):
    """A puzzle, with the rules that it states. It cannot be changed.

    `source` is any text that flowsat reads, the bytes of a screenshot, a list of rows,
    an array, a mapping such as a record, or another board. A rule that is given
    replaces the one that the source states, and the symbols are as for `read`. It raises
    `ReadError` unless there is just one puzzle.

    >>> Board([[1, 0, 1], [2, 0, 2]], covers_board=True).endpoints["2"]
    ((1, 0), (1, 2))
    """

    __slots__ = ()

    def __init__(
        self,
        source: BoardLike,
        *,
        covers_board: bool | None = None,
        no_zigzag: bool | None = None,
        empty: str | None = None,
        hole: str | None = None,
        bridge: str | None = None,
    ) -> None:
        board = native(source, empty, hole, bridge)
        self._board = board.with_rules((covers_board, no_zigzag))
        self._paths = None

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._board.shape()[0]

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._board.shape()[1]

    @property
    def hexes(self) -> bool:
        """Whether the cells are hexagons. Even columns then sit half a cell lower."""
        return self._board.shape()[2] == 6

    @property
    def covers_board(self) -> bool:
        """Whether it states that every cell and lane must be used."""
        return self._board.rules()[0]

    @property
    def no_zigzag(self) -> bool:
        """Whether it states that no path may run beside itself."""
        return self._board.rules()[1]

    @property
    def endpoints(self) -> dict[str, tuple[Cell, Cell]]:
        """The two ends of each colour, by its label."""
        return dict(self._board.endpoints())

    @property
    def numbers(self) -> dict[str, int]:
        """What `grid` has for each label: 1, 2, 3 and so on, unless labels are numbers."""
        return dict(self._board.numbers())

    @property
    def walls(self) -> list[tuple[Cell, Cell]]:
        """The two cells that each wall separates."""
        return self._board.walls()

    @property
    def warps(self) -> dict[str, list[int]]:
        """The "rows" and the "columns" whose two ends touch."""
        rows, columns = self._board.warps()
        return {"rows": rows, "columns": columns}

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading it."""
        return self._board.notes()

    @property
    def key(self) -> str:
        """32 hexadecimal digits that stay the same if it is turned, mirrored or recoloured.

        They are evenly spread, do not depend on the rules, and last across releases.
        """
        return self._board.key()

    def to_text(self, format: PuzzleFormat = "native") -> str:
        """A puzzle file. "native" and "json" hold every board, with its rules."""
        return self._board.to_text(format)

    def __str__(self) -> str:
        """The bare grid, or the native form if a grid would read as another board."""
        has_holes = any(HOLE in row for row in self.grid)
        if has_holes or self.hexes or self.walls or any(self.warps.values()):
            return self.to_text()
        return self.draw("grid")

    def __repr__(self) -> str:
        return f"Board({self.to_text()!r})"

    def __hash__(self) -> int:
        return hash(self._board)

    def __getstate__(self) -> str:
        return self._board.store()

    def __setstate__(self, state: str) -> None:
        self._board, self._paths = _native.Board.load(state), None


class Solution(_Drawn):
    """A path for each colour of a board. It cannot be changed.

    `paths` gives the cells of each label. Nothing is checked here: see `verify`.
    Two solutions are equal if their boards are, and they use the same edges.
    """

    __slots__ = ()
    _paths: _native.Paths

    def __init__(self, board: BoardLike, paths: Mapping[str, Sequence[Cell]]) -> None:
        self._board = native(board)
        labels = [label for label, _ in self._board.numbers()]
        if unknown := paths.keys() - set(labels):
            raise ValueError(f"the board has no colour {min(unknown)!r}")
        self._paths = _native.Paths([paths.get(label, []) for label in labels])

    @property
    def board(self) -> Board:
        """The board that it is for."""
        return board_of(self._board)

    @property
    def paths(self) -> dict[str, list[Cell]]:
        """The cells of each label's path, from its first endpoint in reading order."""
        both = zip(self._board.numbers(), self._paths.cells(self._board))
        return {label: cells for (label, _), cells in both if cells}

    @property
    def length(self) -> int:
        """The cells that it uses, with each used lane of a bridge as one."""
        return sum(map(len, self._paths.cells(self._board)))

    def __str__(self) -> str:
        return self.draw("grid")

    def __repr__(self) -> str:
        return f"Solution({self.board!r}, {self.paths!r})"

    def __hash__(self) -> int:
        return hash(self._paths)

    def __reduce__(self) -> tuple[type[Solution], tuple[Board, dict[str, list[Cell]]]]:
        return Solution, (self.board, self.paths)


def read(
    path: str | os.PathLike[str],
    *,
    format: PuzzleFormat | None = None,
    empty: str | None = None,
    hole: str | None = None,
    bridge: str | None = None,
) -> list[Board]:
    """Every puzzle in a file of any format, or the one in a screenshot.

    The contents decide the format, and the symbols for an empty cell, a hole and a
    bridge, unless those are given. A malformed puzzle raises `ReadError`.
    """
    contents = Path(path).read_bytes()
    try:
        boards = _native.Board.read(contents, format, (empty, hole, bridge))
    except ReadError as error:
        raise ReadError(f"{path}: {error}", error.line, error.column) from None
    return [board_of(board) for board in boards]


def native(
    source: BoardLike,
    empty: str | None = None,
    hole: str | None = None,
    bridge: str | None = None,
) -> _native.Board:
    if isinstance(source, Board):
        return source._board
    text, zero = _text.of_board(source)
    try:
        boards = _native.Board.read(text, None, (empty or zero, hole, bridge))
    except ReadError as error:
        if isinstance(source, str) and "\n" not in source and os.path.isfile(source):
            raise ReadError(f"{source!r} is a file's name; use read()") from None
        if isinstance(source, (str, bytes)):
            raise
        # The place is in JSON that the caller never saw.
        why = re.sub(r"^line \d+(, column \d+)?: |, which is here", "", str(error))
        raise ReadError(why) from None
    if len(boards) > 1:
        raise ReadError(f"this holds {len(boards)} puzzles; use read() on its file")
    return boards[0]


def board_of(board: _native.Board) -> Board:
    made = Board.__new__(Board)
    made._board, made._paths = board, None
    return made


def solution_of(board: _native.Board, paths: _native.Paths) -> Solution:
    made = Solution.__new__(Solution)
    made._board, made._paths = board, paths
    return made


def answer_text(board: _native.Board, answer: Answer) -> bytes:
    if isinstance(answer, str):
        return answer.encode(errors="replace")
    data = {"paths": answer.paths} if isinstance(answer, Solution) else answer
    return _text.of_answer(data, dict(board.numbers()))


def play_text(board: _native.Board, play: Answer) -> bytes | None:
    """None for a mapping with no line in it."""
    lines = play.paths if isinstance(play, Solution) else play
    if isinstance(lines, Mapping) and not lines:
        return None
    return answer_text(board, play)
