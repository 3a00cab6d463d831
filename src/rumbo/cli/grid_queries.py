"""From the command line's cells and options to a problem on a grid."""

import re
from typing import TYPE_CHECKING, Any

from rumbo.cli.options import Target
from rumbo.cli.targets import UNIT_OPTIONS
from rumbo.core.errors import ProblemError, brief

if TYPE_CHECKING:
    from rumbo.paths.problem import Problem
    from rumbo.spaces.grid import Grid

_NUMBERS = re.compile(r"\s*[(\[]?\s*(-?[0-9]{1,18}(?:(?:\s*,\s*|\s+)-?[0-9]{1,18}){1,2})\s*[)\]]?\s*")


def cell_form(grid: "Grid") -> str:
    return "LAYER,ROW,COLUMN" if len(grid.shape) == 3 else "ROW,COLUMN"


def cell(grid: "Grid", text: str) -> tuple[int, ...]:
    found = _NUMBERS.fullmatch(text)
    numbers = tuple(map(int, found[1].replace(",", " ").split())) if found else ()
    if len(numbers) != len(grid.shape):
        origin = ",".join("0" * len(grid.shape))
        raise ProblemError(
            f"a cell is {cell_form(grid)}, counted from {origin} at the top left; not {brief(text)}"
        )
    return numbers


def cells(grid: "Grid", text: str) -> list[tuple[int, ...]]:
    """One cell, or several with semicolons between them."""
    return [cell(grid, part) for part in text.split(";")]


def problem_between(grid: "Grid", target: Target, start: str | None, goal: str | None) -> "Problem":
    """An end that is None is the one that the maze marks."""
    first = None if start is None else cell(grid, start)
    goals: list[Any] = [None] if goal is None else cells(grid, goal)
    if len(goals) == 1:
        return grid.problem(first, goals[0], **unit_options(target))
    return grid.problem(first, goals=goals, **unit_options(target))


def unit_options(target: Target) -> dict[str, Any]:
    """The options that were given, as `Grid.problem` takes them."""
    given = {name: value for name in UNIT_OPTIONS if (value := getattr(target, name)) is not None}
    if target.turn_cost is not None and target.turn_cost.is_integer() and abs(target.turn_cost) < 2**53:
        given["turn_cost"] = int(target.turn_cost)  # Whole costs then give a whole total.
    return given
