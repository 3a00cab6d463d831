"""What the symbols of a map mean, and the checks that all readers of text share."""

import math
import re
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.core.text import number
from rumbo.files.numbers import as_number
from rumbo.files.text import FilePath
from rumbo.spaces.grid.limits import MAX_SIDE, cost_fault, shape_fault
from rumbo.spaces.grid.terrain import Terrain

Legend = dict[str, float]

WALLS = "#%Xx█■+-|"
MAZE: Legend = {
    **dict.fromkeys(WALLS, math.inf),
    **dict.fromkeys(". ·SsGgE", 1),
    **{str(digit): digit for digit in range(10)},
}
MOST_CODES = 5
_MOST_SYMBOLS = 200
_LONGEST_TITLE = 20


def checked_legend(given: Mapping[Any, Any] | None) -> Legend:
    if given is not None and not (isinstance(given, Mapping) and len(given) <= _MOST_SYMBOLS):
        raise ProblemError(f"legend= maps up to {_MOST_SYMBOLS} symbols to costs, and is not {brief(given)}")
    legend = {}
    for symbol, cost in (given or {}).items():
        what = f"the cost of {brief(symbol)}"
        cost = plain_number(cost, what.__str__)
        if fault := cost_fault(cost):
            raise ProblemError(f"{what}: {fault}")
        legend[str(symbol)] = cost if isinstance(cost, int) else float(cost)
    return legend


def how_to_say(symbol: str) -> str:
    return f"legend={{{symbol!r}: math.inf}}, or on the command line --set {symbol + '=inf'!r}"


def settle_codes(counts: Mapping[float, int], legend: Legend, path: FilePath | None) -> dict[float, float]:
    """The costs of the values, in a map whose few numbers may be codes for floor, wall, start and goal.

    `counts` says how often each value occurs. Such a map does not say which value is the wall, so the legend must.
    """
    others = {value: count for value, count in counts.items() if value not in (0, 1)}
    if (
        0 not in counts
        or len(counts) > MOST_CODES
        or not all(value < 256 and value % 1 == 0 for value in others)
    ):
        return {}
    are_marks = sum(others.values()) == len(others) < sum(counts.values()) / 2
    is_mostly_floor = 2 * counts[0] >= sum(counts.values())  # and few maps of costs are mostly free
    if len(counts) > 2 and not is_mostly_floor and not (1 in counts and (are_marks or max(others) <= 3)):
        return {}
    given = {value: cost for symbol, cost in legend.items() if (value := as_number(symbol)) in {1, *counts}}
    wall = 1 if 1 in counts or not others else max(others)
    if not given:
        *first, last = (f"{value:g}" for value in sorted({wall, *counts}))
        which = "either" if len(counts) <= 2 else "any"
        raise FormatError(
            f"the cells are only {', '.join(first)} and {last}, and {which} could be the wall. If {wall:g} is, give "
            f"{how_to_say(f'{wall:g}')}. If all are costs, give the legend 0=0 in the same way",
            path,
        )
    if others and math.inf not in given.values():
        return given
    # Whichever of 0 and 1 is no wall is plain floor, and so is a value that marks a single cell.
    floor = {0, 1, *(value for value, count in others.items() if count == 1 or len(counts) == 2)}
    return {**dict.fromkeys(floor, 1), **given}


def numbered_lines(text: str, path: FilePath | None, first: int = 1) -> Iterator[tuple[int, str]]:
    if text.count("\n") > 2 * MAX_SIDE:
        raise FormatError(f"there are more lines than the limit of {MAX_SIDE:,} rows", path)
    return enumerate(text.split("\n"), first)


def title_length(rows: Sequence[tuple[int, str]], legend: Legend) -> int:
    """How many of the first rows are a title: they have words, and are not as wide as the last row."""
    width = next((len(row) for _, row in reversed(rows) if row.strip()), 0)
    count = 0
    for at, (_, row) in enumerate(rows[:_LONGEST_TITLE]):
        words = set(re.findall(r"[^\W\d]{3,}", row)) - legend.keys() - {"inf", "nan"}
        if len(row) != width and not set("".join(words)) <= {*MAZE, *legend}:
            count = at + 1
        elif row.strip():
            break
    return count


def check_shape(rows: Sequence[tuple[int, Any]], path: FilePath | None, hint: str = "") -> None:
    if fault := shape_fault(len(rows), len(rows[0][1]) if rows else 0):
        raise FormatError(fault, path)
    first, width = rows[0][0], len(rows[0][1])
    for line, row in rows:
        if len(row) != width:
            raise FormatError(
                f"the map is ragged: this row has {len(row)} cells, and line {first} has {width}{hint}",
                path,
                line,
            )


def unknown(symbol: str, column: int, path: FilePath | None, line: int) -> FormatError:
    return FormatError(
        f"{brief(symbol, 40)} in column {column} is no known kind of cell. Give its cost; for a wall, "
        + how_to_say(symbol[:40]),
        path,
        line,
    )


def costs_used(rows: Sequence[tuple[int, str]], legend: Legend, path: FilePath | None) -> Legend:
    """The legend's entries for the symbols that occur, which must all be in it."""
    cells = "".join(row for _, row in rows)
    used = {symbol: cost for symbol, cost in legend.items() if len(symbol) == 1 and symbol in cells}
    if strange := cells.translate(dict.fromkeys(map(ord, used)))[:1]:
        line, row = next((line, row) for line, row in rows if strange in row)
        raise unknown(strange, row.index(strange), path, line)
    return used


def terrain_of(rows: Sequence[tuple[int, str]], used: Legend) -> Terrain:
    """The terrain of rows of equal length, which have a symbol for each cell."""
    width = len(rows[0][1])
    border = next(chr(code) for code in range(256) if chr(code) not in used)
    edge = border * (width + 1)
    text = edge + (2 * border).join(["", *(row for _, row in rows), ""]) + edge
    codes = text.translate({ord(symbol): code for code, symbol in enumerate([border, *used])}).encode(
        "latin-1"
    )
    costs = [math.inf, *used.values()]
    passable = bytes(cost != math.inf for cost in costs).ljust(256, b"\0")
    terrain = Terrain((len(rows), width), bytearray(codes.translate(passable)), whole=are_whole(costs))
    if not set(costs) <= {1, math.inf}:
        terrain.costs = array("d", map(costs.__getitem__, codes))
    terrain.legend = in_words(used)
    return terrain


def are_whole(costs: Iterable[float]) -> bool:
    return all(isinstance(cost, int) or cost == math.inf for cost in costs)


def in_words(used: Legend) -> str:
    walls = " ".join(symbol for symbol, cost in used.items() if cost == math.inf)
    costs = [cost for cost in used.values() if cost != math.inf]
    words = [f"walls are {walls}"] if walls else []
    if costs and set(costs) != {1}:
        words.append(f"cells cost {number(min(costs))} to {number(max(costs))}")
    return ", ".join(words)


def marks(present: Collection[str]) -> tuple[str, str]:
    """The letters of the start, and of the goal."""
    if "A" in present and "B" in present and not ("S" in present or "s" in present):
        return "A", "B"
    return "Ss", "GgE"


def find_marks(row: str, letters: str) -> list[int]:
    return [found.start() for found in re.finditer(f"[{letters}]", row)]
