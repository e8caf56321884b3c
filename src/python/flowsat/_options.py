"""The keywords that questions share."""

from __future__ import annotations

from functools import cache
from typing import Literal, TypedDict

from . import _native

Engine = Literal["auto", "sat", "dlx", "backtrack", "csp-smart", "csp-dumb", "sweep"]


class Options(TypedDict, total=False):
    """The keywords of every question.

    covers_board: use every cell, and both lanes of every bridge.
    no_zigzag: let no path run beside itself. Both rules together are Flow Free's.
        A rule that is left out is as the board states it.
    timeout: seconds after which to raise `NotDecided`. There is no limit by default.
    max_memory: what the question may add to the process, in bytes or as in "512M".
        The default is "4G".
    engine: the method that finds solutions. The default, "auto", is the fastest.
    threads: how many one question may use. The default is 1.
    seed: for whatever is random. The default is 0.
    """

    covers_board: bool | None
    no_zigzag: bool | None
    timeout: float | None
    max_memory: float | str | None
    engine: Engine
    threads: int
    seed: int


def solver(options: Options) -> _native.Solver:
    if options.keys() - Options.__optional_keys__:
        unknown = min(options.keys() - Options.__optional_keys__)
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"unexpected keyword {unknown!r}; the options are {known}")
    # dlx-rs cannot be interrupted, so it runs in a process that can be killed.
    if options.get("engine") == "dlx":
        return _native.Solver(**options, helper=program())
    return _native.Solver(**options)


@cache
def program() -> str:
    from importlib.metadata import files  # It takes longer to import than flowsat.

    for file in files("flowsat") or ():
        if file.name in ("flowsat", "flowsat.exe"):
            return str(file.locate())
    raise RuntimeError("the flowsat program is missing; reinstall the wheel")
