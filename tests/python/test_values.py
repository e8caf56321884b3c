"""Boards and solutions as Python values."""

import copy
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import flowsat

ROOT = Path(__file__).parents[2]
FILES = ["example", "hexes-8x7", "holes-9x9", "walls-8x8", "warps-7x7"]


@pytest.mark.parametrize(
    "source",
    [
        "1.1\r\n2.2\r\n",
        b"\xef\xbb\xbf1 . 1\n2 . 2",
        ["1.1", "2.2"],
        ((1, 0, 1), (2, 0, 2)),
        [["1", ".", "1"], ["2", ".", "2"]],
        [[1, None, 1], [2, None, 2]],
        np.array([[1, 0, 1], [2, 0, 2]], np.uint8),
        np.array([[1, 0, 1], [2, 0, 2]], float),
        np.array([[1, 2], [0, 0], [1, 2]]).T,
        np.array([list("1.1"), list("2.2")]),
        [np.array([1, 0, 1]), np.array([2, 0, 2])],
        {"grid": np.array([[1, 0, 1], [2, 0, 2]])},
    ],
)
def test_every_way_to_write_a_board_gives_the_same(source):
    assert flowsat.Board(source) == flowsat.Board("1.1\n2.2")


@pytest.mark.parametrize("name", FILES)
def test_values_compare_hash_pickle_and_draw(name):
    [board] = flowsat.read(ROOT / "puzzles" / f"{name}.txt")
    solution = flowsat.solve(board)
    for value in board, solution:
        names = {"Board": flowsat.Board, "Solution": flowsat.Solution}
        pickled = [pickle.loads(pickle.dumps(value, n)) for n in range(2, 6)]
        assert {*pickled, copy.deepcopy(value), eval(repr(value), names)} == {value}
        assert ElementTree.fromstring(value._repr_svg_()).tag.endswith("svg")
    assert board != solution
    assert board != flowsat.Board(board, covers_board=not board.covers_board)
    assert flowsat.verify(board, np.asarray(solution))


@pytest.mark.parametrize("name", ["example", "holes-9x9"])
def test_an_array_holds_bridges_and_holes(name):
    [board] = flowsat.read(ROOT / "puzzles" / f"{name}.txt")
    array = np.asarray(board)
    assert array.shape == (board.height, board.width)
    assert {flowsat.Board(a).key for a in (array, array.T, array[::-1])} == {board.key}


def test_a_picture_reads_back():
    [board] = flowsat.read(ROOT / "puzzles/plain-7x7.txt")
    assert flowsat.Board(board.png()).key == board.key


def test_a_pickle_of_the_first_wheel_opens():
    puzzle = pickle.loads((ROOT / "tests/stored/v1-puzzle.pickle").read_bytes())
    assert puzzle.board == flowsat.Board(puzzle.record)
    assert flowsat.unique(puzzle.board).solutions == (puzzle.solution,)


def test_bad_boards_name_the_cause(tmp_path):
    with pytest.raises(flowsat.ReadError, match="colour B") as raised:
        flowsat.Board("A.A\n.B.")
    assert isinstance(raised.value, ValueError)
    assert pickle.loads(pickle.dumps(raised.value)).line == raised.value.line == 2
    (tmp_path / "two.txt").write_text("A.A\n\nB.B\n")
    with pytest.raises(flowsat.ReadError, match="file's name"):
        flowsat.solve(str(tmp_path / "two.txt"))
    with pytest.raises(flowsat.ReadError, match="2 puzzles"):
        flowsat.solve("3 1\nA.A\n3 1\nB.B\n")
    with pytest.raises(TypeError, match="read"):
        flowsat.solve(tmp_path / "two.txt")
    with pytest.raises(FileNotFoundError):
        flowsat.read(tmp_path / "none.txt")


def test_an_array_is_never_guessed_at():
    assert flowsat.Board(np.array([[1, 0, 2], [1, 0, 2]])).grid == [[1, 0, 2]] * 2
    for bad in [[1, 1, 1], [2, 2, 2]], "AAA\nBBB", [], np.eye(2, dtype=bool):
        with pytest.raises(flowsat.ReadError):
            flowsat.Board(bad)


@pytest.mark.parametrize(
    "kind", [{}, {"walls": 2}, {"holes": 2}, {"warps": 2}, {"hexes": True}]
)
def test_a_printed_board_reads_back(kind):
    board = next(flowsat.generate(5, covers_board=True, no_zigzag=True, **kind)).board
    assert flowsat.Board(str(board)).key == board.key


def test_nan_is_an_empty_cell():
    rows = np.array([[1, np.nan, 1], [2, np.nan, 2]])
    assert flowsat.Board(rows).grid == [[1, 0, 1], [2, 0, 2]]


def test_a_board_takes_the_symbols_that_a_file_does():
    board = flowsat.Board(["R R", "G G"], empty=" ")
    assert board.grid == [[2, 0, 2], [1, 0, 1]]
    board = flowsat.Board("AoXA", empty="o", hole="X")
    assert board.grid == [[1, 0, flowsat.HOLE, 1]]
