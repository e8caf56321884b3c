"""Python's lists, arrays and mappings as JSON, which the library reads."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any

from ._errors import ReadError

BRIDGE = -2
"""In a grid of numbers. 0 is an empty cell, and colours are above 0."""
HOLE = -3
"""In a grid of numbers."""


def _plain(value: Any) -> Any:
    """With lists in place of arrays, tensors and tuples, and None in place of NaN."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "to_numpy"):
        value = value.to_numpy().tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, (list, tuple)):
        return [x if type(x) in (int, str) else _plain(x) for x in value]
    if isinstance(value, float) and math.isnan(value):
        return None
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _spelt(rows: Any, symbols: Mapping[float, str]) -> Any:
    """If these are rows of cells, with symbols in place of numbers."""
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        return rows
    return [
        [symbols.get(x, x) if isinstance(x, (int, float)) else x for x in row]
        for row in rows
    ]


def _encoded(value: object) -> bytes:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace")


def of_board(source: object) -> tuple[bytes, str | None]:
    """With the symbol for an empty cell, if the rows are numbers."""
    if isinstance(source, (bytes, bytearray)):
        return bytes(source), None
    data = _plain(source)
    if isinstance(data, str):
        return _encoded(data), None
    if not isinstance(data, (list, dict)):
        kind = type(source).__name__
        remedy = "give its .board" if hasattr(source, "board") else "see read()"
        raise TypeError(f"a board is text, rows or a mapping, not {kind}; {remedy}")
    whole = data if isinstance(data, dict) else {"grid": data}
    rows = whole.get("grid")
    if not isinstance(rows, list):
        return _encoded(whole), None
    cells = [x for row in rows if isinstance(row, list) for x in row]
    if not rows or any(isinstance(x, bool) for x in cells):
        raise ReadError("a board needs rows of labels or numbers, with 0 for empty")
    whole["grid"] = _spelt(rows, {BRIDGE: "#", HOLE: "_"})
    if HOLE in cells:
        whole["holes"] = "_"
    has_zero_for_empty = 0 in cells and all(isinstance(x, (int, float)) for x in cells)
    return _encoded(whole), "0" if has_zero_for_empty and -1 not in cells else None


def _said(messages: Any) -> Any:
    """If this is a chat, or one message of it, what the assistant said last."""
    match messages:
        case [*_, {"role": _}]:
            own = [x for x in messages if x.get("role") == "assistant"]
            return _said(own[-1]) if own else ""
        case {"role": _, "content": list(parts)}:
            return "\n".join(x.get("text", "") for x in parts if isinstance(x, dict))
        case {"role": _, "content": content}:
            return content
    return messages


def of_answer(answer: object, numbers: Mapping[str, int]) -> bytes:
    """`numbers` is what a grid of numbers has for each label."""
    if isinstance(answer, (bytes, bytearray)):
        return bytes(answer)
    symbols: dict[float, str] = {BRIDGE: "#", HOLE: "."}
    symbols.update((number, label) for label, number in numbers.items())
    return _encoded(_spelt(_said(_plain(answer)), symbols))
