"""An exact solver, counter and generator for Flow Free, Flow Free Bridges and Numberlink.

>>> import flowsat
>>> flowsat.solve("A.A\\nB.B").paths["A"]
[(0, 0), (0, 1), (0, 2)]

A cell is (row, column), from 0 at the top left. `None`, a count, and the end of a list
are proved; a limit raises `NotDecided`. `Options` lists the keywords that questions take.
"""

from ._board import BRIDGE, HOLE, Board, Cell, Solution, read
from ._errors import NotDecided, ReadError
from ._exporting import decode, export
from ._generating import Puzzle, generate
from ._judging import Fault, Verdict, can_complete, verify
from ._native import VERSION as __version__
from ._options import Options
from ._reasoning import Explanation, Hint, Step, explain, hint
from ._solving import Uniqueness, count, shortest, solutions, solve, unique

__all__ = [
    "BRIDGE",
    "HOLE",
    "Board",
    "Cell",
    "Explanation",
    "Fault",
    "Hint",
    "NotDecided",
    "Options",
    "Puzzle",
    "ReadError",
    "Solution",
    "Step",
    "Uniqueness",
    "Verdict",
    "__version__",
    "can_complete",
    "count",
    "decode",
    "explain",
    "export",
    "generate",
    "hint",
    "read",
    "shortest",
    "solutions",
    "solve",
    "unique",
    "verify",
]

# Pickles and tracebacks then hold the public names, and outlast a change of layout.
for _name in __all__:
    if getattr(globals()[_name], "__module__", "").startswith("flowsat."):
        globals()[_name].__module__ = __name__
