"""What moves across a grid: how wide it is, what it pays to turn, and whether it keeps to the grid's steps."""

from collections.abc import Hashable
from operator import index
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.core.pickles import pickled_in
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.limits import MAX_COST


@pickled_in("rumbo.stored")
class Unit:
    def __init__(self, size: int = 1, turn_cost: float = 0, any_angle: bool = False):
        self.size, self.turn_cost, self.any_angle = size, turn_cost, any_angle

    @property
    def key(self) -> Hashable:
        """Equal for units that can share a search. A whole `turn_cost` gives whole totals, so its type counts."""
        return self.size, self.turn_cost, isinstance(self.turn_cost, int), self.any_angle


PLAIN = Unit()


def checked_unit(cells: Cells, size: Any, turn_cost: Any = 0, any_angle: Any = False) -> Unit:
    """The unit, or a ProblemError that names what it cannot be on this grid."""
    if isinstance(size, bool) or not hasattr(size, "__index__") or size < 1:
        raise ProblemError(f"size is the unit's width in cells, a whole number from 1; not {brief(size)}")
    if size > 1 and cells.hexagonal:
        raise ProblemError("size does not apply to a hexagonal grid, which has no squares of cells")
    if size > min(cells.shape):
        raise ProblemError(f"a unit of size {brief(size)} does not fit on a grid of the shape {cells.shape}")
    if isinstance(turn_cost, bool):
        raise ProblemError(f"turn_cost is what each change of heading costs, not {turn_cost}")
    turn_cost = plain_number(turn_cost, lambda: "turn_cost")
    if not 0 <= turn_cost <= MAX_COST:
        raise ProblemError(f"turn_cost must be from 0 to {MAX_COST}, not {brief(turn_cost)}")
    if any_angle not in (False, True):
        raise ProblemError(f"any_angle is True or False, not {brief(any_angle)}")
    if any_angle:
        check_lines(cells, turn_cost)
    if size == 1 and not turn_cost and not any_angle:
        return PLAIN
    return Unit(index(size), turn_cost if isinstance(turn_cost, int) else float(turn_cost), bool(any_angle))


def check_lines(cells: Cells, turn_cost: float = 0) -> None:
    """Raise ProblemError unless straight lines make sense on the cells as they are now."""
    if cells.hexagonal:
        raise ProblemError("any_angle does not apply to a hexagonal grid")
    if cells.wrap:
        raise ProblemError("any_angle does not go with wrap, where many straight lines join two cells")
    if turn_cost:
        raise ProblemError(
            "any_angle does not go with turn_cost, which counts changes between fixed headings"
        )
    if not cells.uniform:
        raise ProblemError(
            "any_angle does not go with costs that differ, where the cheapest line is not straight: "
            "give the grid as walls="
        )
