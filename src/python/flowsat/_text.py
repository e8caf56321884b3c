"""Python's lists, arrays and mappings as JSON, which the library reads."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

BRIDGE = -2
"""In a grid of numbers. 0 is an empty cell, and colours are above 0."""
HOLE = -3
"""In a grid of numbers."""


def _plain(value: Any) -> Any:
    """With lists in place of arrays, tensors and tuples."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "to_numpy"):
        value = value.to_numpy().tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, (list, tuple)):
        return [x if type(x) in (int, str) else _plain(x) for x in value]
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


def of_board(source: object) -> bytes:
    if isinstance(source, (bytes, bytearray)):
        return bytes(source)
    data = _plain(source)
    if isinstance(data, list):
        rows = _spelt(data, {BRIDGE: "#"})
        with_holes = _spelt(rows, {HOLE: "_"})
        data = rows if with_holes == rows else {"grid": with_holes, "holes": "_"}
    elif isinstance(data, dict) and "grid" in data:
        rows = _spelt(data["grid"], {BRIDGE: "#"})
        data["grid"] = _spelt(rows, {HOLE: "_"})
        if data["grid"] != rows:
            data["holes"] = "_"
    elif not isinstance(data, (str, dict)):
        kind = type(source).__name__
        raise TypeError(f"a board is text, rows or a mapping, not {kind}; see read()")
    return _encoded(data)


def of_answer(answer: object, numbers: Mapping[str, int]) -> bytes:
    """`numbers` is what a grid of numbers has for each label."""
    if isinstance(answer, (bytes, bytearray)):
        return bytes(answer)
    symbols: dict[float, str] = {BRIDGE: "#", HOLE: "."}
    symbols.update((number, label) for label, number in numbers.items())
    return _encoded(_spelt(_plain(answer), symbols))
