"""A Flow Free solver. Tests give it habits by replacing its lines."""

import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
grid = {
    (y, x): tile for y, row in enumerate(text.split()) for x, tile in enumerate(row)
}
colors = sorted(set(grid.values()) - {"_"})


def around(y, x):
    return [
        cell
        for cell in [(y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x)]
        if cell in grid
    ]


def start(index):
    if index == len(colors):
        return "_" not in grid.values()
    first, last = (cell for cell in grid if grid[cell] == colors[index])
    return extend(index, [first], last)


def extend(index, path, last):
    for cell in around(*path[-1]):
        if any(other in path[:-1] for other in around(*cell)):
            continue
        if cell == last and start(index + 1):
            return True
        if grid[cell] == "_":
            grid[cell] = colors[index]
            if extend(index, [*path, cell], last):
                return True
            grid[cell] = "_"
    return False


start(0)
side = len(text.split())
answer = "".join(tile + "\n" * (x == side - 1) for (_, x), tile in grid.items())
print(answer, end="")
