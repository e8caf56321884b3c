"""What models print."""

import json
import random

import pytest

import flowsat

BOTH = {"covers_board": True, "no_zigzag": True}
PUZZLES = list(flowsat.generate(6, 10, seed=3, **BOTH))


def forms(solution):
    rows = str(solution).split()
    grid, spaced = "\n".join(rows), "\n".join(map(" ".join, rows))
    table = ["| " + " | ".join(row) + " |" for row in rows]
    latex = " \\\\\n".join(map(" & ".join, rows))
    yield grid
    yield f"```text\n{spaced}\n```\nEach colour is joined."
    yield f"<answer>{grid}</answer>"
    yield "\n".join(f"Row {n}: {' '.join(row)}" for n, row in enumerate(rows, 1))
    yield "\n".join([table[0], "|---" * len(rows[0]) + "|", *table[1:]])
    yield f"$$\\boxed{{\\begin{{matrix}}\n{latex}\n\\end{{matrix}}}}$$"
    yield json.dumps(rows)
    yield json.dumps([list(row) for row in rows], indent=2)
    yield f"```json\n{json.dumps({'paths': solution.paths}, indent=1)}\n```"
    yield "\n".join(f"{label}: {path}" for label, path in solution.paths.items())
    yield "\n".join(
        f"- **{label}**: " + " -> ".join(map(str, path))
        for label, path in solution.paths.items()
    )
    yield f"\\boxed{{{grid}}}"
    yield f"{grid}."
    yield "Answer: " + " / ".join(rows)
    yield "\n".join(f"- {row} ✓" for row in rows)
    yield "\n".join(f"{n}. {row}  <- done" for n, row in enumerate(rows, 1))
    yield "\n".join(f"{n} | {' '.join(row)}" for n, row in enumerate(rows, 1))
    yield "\n".join(f"│ {' '.join(row)} │" for row in rows)
    paths = [
        (label, " -> ".join(map(str, p)), p) for label, p in solution.paths.items()
    ]
    yield "\n".join(f"### Path {label}\n{line}" for label, line, _ in paths)
    yield "\n".join(f"| {label} | {line} |" for label, line, _ in paths)
    yield "\n".join(f"{c} from {p[0]} to {p[-1]}: {line}" for c, line, p in paths)
    yield json.dumps(
        [
            {"color": label, "path": [{"row": r, "col": c} for r, c in path]}
            for label, _, path in paths
        ]
    )
    yield solution.draw("art")
    yield solution.draw("box")


def flooded(board, label):
    return str(board).replace(".", label)


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_last_answer_counts_in_any_form(puzzle):
    board, wrong = puzzle.board, flooded(puzzle.board, "A")
    for form in forms(puzzle.solution):
        text = f"The puzzle:\n{board}\nA first try:\n{wrong}\nNo. Final answer:\n{form}"
        assert flowsat.verify(board, text) == flowsat.Verdict(True, 1.0, ()), text
        retracted = flowsat.verify(board, f"{form}\n\nWait, it is:\n{wrong}")
        assert retracted.valid == ("<answer>" in form), form
        assert flowsat.verify(board, f"{form}\n\nThat solves\n{board}"), form


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_cheap_answers_earn_nothing(puzzle):
    board = puzzle.board
    floods = [flooded(board, label) for label in board.endpoints]
    ends = {label: list(ends) for label, ends in board.endpoints.items()}
    others = [None, "", "No Solutions", "AAAAAA\n" * 6, b"\xff\x00", "\ud800", ends]
    for answer in [str(board), board.grid, *floods, *others]:
        verdict = flowsat.verify(board, answer)
        assert (verdict.valid, verdict.score) == (False, 0), answer
        assert verdict.faults


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_each_right_path_earns_a_share(puzzle):
    paths = list(puzzle.solution.paths.items())
    for kept in range(1, len(paths)):
        part = flowsat.Solution(puzzle.board, dict(paths[:kept]))
        for answer in part, str(part), part.grid:
            assert flowsat.verify(puzzle.board, answer).score == kept / (len(paths) + 1)
            assert flowsat.can_complete(puzzle.board, answer)


def test_damaged_text_never_raises():
    rng, puzzle, invalid = random.Random(1), PUZZLES[0], 0
    for form in forms(puzzle.solution):
        for _ in range(100):
            text = list(form)
            for _ in range(rng.randint(1, 4)):
                text[rng.randrange(len(text))] = rng.choice([*'AB.\n[]{}\\<>"9é', ""])
            verdict = flowsat.verify(puzzle.board, "".join(text))
            assert 0 <= verdict.score <= 1
            assert verdict.valid == (verdict.score == 1) == (not verdict.faults)
            invalid += not verdict.valid
    assert invalid > 800


def test_a_draft_never_stands_in_for_a_final_answer():
    board, right = "A.A\nB.B\nC.C", "AAA\nBBB\nCCC"
    for text in [
        f"{right}\nNo.\n<answer>\nA: (0,0) (1,0) (0,2)\n</answer>",
        f"{right}\n<answer>AAA / BAB / CAC</answer>",
        f"{right}\nThat is wrong. The puzzle has no solution.",
        f"<think>\n{right}\n</think>I give up",
        f"{right}\nABC",
        f"ABC\n{right}",
    ]:
        assert flowsat.verify(board, text).score < 1, text
    for text in [
        f"{right}\nThere is no solution other than this.",
        f"<answer>{right}</answer>\nI put it in <answer> tags.",
        f"{board}\n{right}",
    ]:
        assert flowsat.verify(board, text), text
    assert flowsat.verify("AB\nBA", "So this puzzle has no solution.")
    assert flowsat.verify("AB\nBA", '{"answer": "No Solutions"}')


def test_a_chat_is_judged_by_what_the_assistant_said_last():
    said = {"role": "assistant", "content": "AAA\nBBB"}
    assert flowsat.verify("A.A\nB.B", [{"role": "user", "content": "Go"}, said])
    assert not flowsat.verify("A.A\nB.B", [{**said, "role": "user"}])


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("{}\nThere is no solution that leaves a cell empty.", 1),
        ("{}\nThere is no solution in which A goes down first.", 1),
        ("<answer>\n{}\n</answer>\nIt is in <answer></answer> tags.", 1),
        ("{}\n<answer></answer>", 0),
        ("<think>maybe\n{}\nhmm, let me", 0),
        ("A: " + "(0,0)," * 200_000 + "\n{}", 1),
    ],
    ids=range(6),
)
def test_only_what_is_given_as_the_answer_counts(text, score):
    puzzle = PUZZLES[0]
    assert flowsat.verify(puzzle.board, text.format(puzzle.solution)).score == score


def test_doubt_is_no_denial():
    assert flowsat.verify("ABAB", "A cannot pass B, so there is no solution.")
    for text in ["I don't think it is unsolvable.", "I found no solution, I give up."]:
        assert not flowsat.verify("ABAB", text)
