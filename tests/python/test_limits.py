"""Time limits, Ctrl-C and the GIL."""

import os
import random
import signal
import threading
import time
from pathlib import Path

import pytest

import flowsat


def open_board(side):
    return ["A" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "A"]


def scattered(side, pairs):
    cells = [*range(1, pairs + 1)] * 2 + [0] * (side * side - 2 * pairs)
    random.Random(1).shuffle(cells)
    return [cells[start : start + side] for start in range(0, len(cells), side)]


ENDLESS = {
    "count": lambda **limit: flowsat.count(open_board(30), threads=2, **limit),
    "list": lambda **limit: all(flowsat.solutions(open_board(9), **limit)),
    "solve": lambda **limit: flowsat.solve(HARD, **limit),
    "verify": lambda **limit: flowsat.verify(HARD, "No Solutions", **limit),
    "sat": lambda **limit: flowsat.solve(HARD, engine="sat", **limit),
    "generate": lambda **limit: next(flowsat.generate(100, **limit)),
}
HARD = scattered(40, 26)


def threads():
    return len(os.listdir("/proc/self/task"))


linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs /proc")


def is_idle():
    start = time.process_time()
    time.sleep(0.2)
    return time.process_time() - start < 0.05


@pytest.mark.parametrize("question", ENDLESS)
def test_nothing_runs_after_a_time_limit(question):
    with pytest.raises(flowsat.NotDecided, match="time"):
        ENDLESS[question](timeout=0.3)
    assert is_idle()


@pytest.mark.parametrize("question", ENDLESS)
def test_ctrl_c_from_another_thread_stops_a_search(question):
    # The timer can only fire if the search has released the GIL.
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        ENDLESS[question](timeout=60)
    assert time.monotonic() - start < 30
    assert is_idle()


@linux
def test_a_list_that_is_dropped_or_left_waiting_ends_its_thread():
    before = threads()

    def ends():
        return any(time.sleep(0.05) or threads() <= before for _ in range(600))

    listing = flowsat.solutions(open_board(9))
    next(listing)
    assert threads() > before
    del listing
    assert ends()
    listing = flowsat.solutions(open_board(9), timeout=3)
    next(listing)
    assert ends()
    with pytest.raises(flowsat.NotDecided):
        list(listing)


def test_the_memory_limit_is_on_what_a_question_adds():
    ballast = b"x" * (200 << 20)
    time.sleep(0.05)
    assert flowsat.count(open_board(5), max_memory="64M") == 8512
    with pytest.raises(flowsat.NotDecided, match="memory"):
        flowsat.count(open_board(30), max_memory="64M")
    del ballast


def test_shortest_keeps_its_best_at_a_limit():
    board = scattered(60, 14)
    # A busy machine may need longer for the first solution.
    for seconds in 2, 8, 32:
        with pytest.raises(flowsat.NotDecided) as raised:
            flowsat.shortest(board, timeout=seconds)
        if raised.value.best is not None:
            break
    assert flowsat.verify(board, raised.value.best)
    assert raised.value.bound < raised.value.best.length
