"""Each question, against the recorded cases and the program."""

import itertools
import json
import subprocess
import sysconfig
from pathlib import Path

import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Cadical153

import flowsat

ROOT = Path(__file__).parents[2]
PROGRAM = Path(sysconfig.get_path("scripts")) / "flowsat"
EXAMPLE = "....CA\n.C#...\n.B..#.\nA....B"
BOTH = {"covers_board": True, "no_zigzag": True}
RULES = {
    "any": {},
    "covers": {"covers_board": True},
    "no_zigzag": {"no_zigzag": True},
    "covers_no_zigzag": BOTH,
}


def cases(name):
    text = (ROOT / "tests/cases" / f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("name", RULES)
def test_every_question_agrees_with_the_recorded_counts(name):
    for case in cases("counts"):
        board, count = flowsat.Board(case["rows"], **RULES[name]), case[name]
        listed = list(flowsat.solutions(board))
        assert flowsat.count(board) == len(listed) == len(set(listed)) == count
        assert all(flowsat.verify(board, solution) for solution in listed)
        assert len(flowsat.unique(board).solutions) == min(count, 2)
        assert flowsat.solve(board) in (listed or [None])
        best = flowsat.shortest(board)
        assert (best and best.length) == min((s.length for s in listed), default=None)


def test_counts_are_exact_however_long():
    case = max(cases("big-counts"), key=lambda case: len(case["any"]))
    assert flowsat.count(case["rows"]) == int(case["any"]) > 2**53
    ladder = ["A."] + [".."] * 19_998 + [".A"]
    assert flowsat.count(ladder) == 2**19_999


@pytest.mark.parametrize("engine", ["sat", "dlx", "backtrack", "csp-smart", "sweep"])
def test_every_engine_answers(engine):
    assert len(list(flowsat.solutions(EXAMPLE, engine=engine))) == 6
    assert flowsat.solve(EXAMPLE, engine=engine, **BOTH) is None


def test_a_keyword_replaces_only_its_own_rule():
    board = flowsat.Board(EXAMPLE, **BOTH)
    assert flowsat.count(board) == 0
    assert flowsat.count(board, no_zigzag=False) == 1
    assert flowsat.count(board, no_zigzag=False, covers_board=False) == 6


def test_bad_keywords_name_themselves():
    with pytest.raises(TypeError, match="'cover'.*covers_board"):
        flowsat.solve(EXAMPLE, cover=True)
    for bad in {"engine": "z3"}, {"timeout": -1}, {"threads": 0}, {"max_memory": "a"}:
        with pytest.raises(ValueError, match=next(iter(bad))):
            flowsat.solve(EXAMPLE, **bad)


def test_hints_lead_to_the_solution():
    puzzle, play = next(flowsat.generate(7, bridges=1, **BOTH)), None
    for _ in puzzle.board.endpoints:
        hint = flowsat.hint(puzzle.board, play)
        assert hint.kind == "path"
        play = hint.shown
    assert play == puzzle.solution
    assert flowsat.hint(puzzle.board, play).kind == "solved"
    steps = []
    while step := flowsat.hint(puzzle.board, why=True, steps=steps).step:
        assert step not in steps
        steps.append(step)
    assert flowsat.hint(puzzle.board, steps=steps).shown == puzzle.solution
    wrong = flowsat.hint("A.A\nB.B", {"A": [(0, 0), (0, 1), (1, 1)]})
    assert (wrong.kind, wrong.labels) == ("take_back", ("A",))
    assert flowsat.hint("AB\nBA").kind == "unsolvable"


def test_an_explanation_draws_the_solution_and_rates_it():
    puzzle = next(flowsat.generate(8, **BOTH))
    told = flowsat.explain(puzzle.board)
    assert (told.solution, told.rating) == (puzzle.solution, puzzle.rating)
    paths = puzzle.solution.paths.values()
    edges = {frozenset(edge) for path in paths for edge in itertools.pairwise(path)}
    assert {frozenset(edge) for step in told.steps for edge in step.on} == edges
    assert flowsat.explain("AB\nBA").obstacle
    assert flowsat.explain(EXAMPLE).ambiguous


@pytest.mark.parametrize("purpose", ["counting", "deciding"])
def test_a_sat_solvers_model_decodes(purpose):
    text = flowsat.export(EXAMPLE, purpose=purpose, covers_board=True)
    with Cadical153(bootstrap_with=CNF(from_string=text)) as solver:
        assert solver.solve()
        decoded = flowsat.decode(text, solver.get_model())
    assert decoded.paths == flowsat.solve(EXAMPLE, covers_board=True).paths
    assert flowsat.decode(flowsat.export("ABAB"), "s UNSATISFIABLE\n") is None
    with pytest.raises(flowsat.ReadError, match="flowsat finds one"):
        flowsat.decode(text, "s UNSATISFIABLE\n")
    with pytest.raises(flowsat.NotDecided):
        flowsat.decode(text, "s UNKNOWN\n")
    with pytest.raises(flowsat.ReadError):
        flowsat.decode(text, "Segmentation fault")


def test_a_maxsat_solver_finds_the_shortest():
    text = flowsat.export(EXAMPLE, "wcnf")
    with RC2(WCNF(from_string=text)) as solver:
        model = " ".join(map(str, solver.compute()))
    decoded = flowsat.decode(text, f"s OPTIMUM FOUND\nv {model} 0\n")
    assert decoded.length == flowsat.shortest(EXAMPLE).length


def test_a_seed_gives_the_programs_records():
    flags = "--size 7x6 --count 30 --seed 5 --walls 2 --covers_board --format json"
    printed = subprocess.check_output([PROGRAM, "generate", *flags.split()], text=True)
    made = list(flowsat.generate((7, 6), 30, seed=5, walls=2, covers_board=True))
    assert printed == "".join(puzzle.record for puzzle in made)
    for puzzle in made:
        record = json.loads(puzzle.record)
        assert flowsat.Board(record) == flowsat.Board(puzzle.record) == puzzle.board
        assert flowsat.verify(record, record["paths"])
        assert flowsat.unique(puzzle.board).solutions == (puzzle.solution,)


def test_generating_refuses_at_once_and_never_ends_early_in_silence():
    with pytest.raises(ValueError, match="do not fit"):
        flowsat.generate(4, colors=9)
    with pytest.raises(flowsat.NotDecided, match="already made"):
        list(flowsat.generate(3, None))
    assert next(flowsat.generate(6, solutions="none")).solution is None
