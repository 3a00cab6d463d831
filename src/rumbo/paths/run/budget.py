"""The option `budget`: a bound on each item of a tuple cost."""

import math
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import padded, plain_number
from rumbo.core.types import Cost
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.parts import Fixed, Kind, Part
from rumbo.engine.vectors import item_of


def checked_budget(given: Any) -> tuple[Any, ...]:
    """The bounds as plain numbers, with None for each item that has none."""
    if not isinstance(given, tuple | list) or not given:
        raise ProblemError(
            f"budget= takes a bound or None for each item of the costs, as in (None, 30); not {brief(given)}. "
            "Costs that are numbers are bounded by max_cost="
        )
    bounds = [None if item is None else plain_number(item, lambda: "an item of budget=") for item in given]
    if any(bound is not None and bound < 0 for bound in bounds):
        raise ProblemError(f"the items of budget= must be 0 or more; not {brief(given)}")
    return tuple(None if bound == math.inf else bound for bound in bounds)


def rounded_down(limit: Any, kind: Kind) -> Any:
    """The highest machine number of this kind that is within the limit, so that comparing with it is exact."""
    if kind == "i8":
        return int(min(limit, NEVER))
    nearest = float(min(limit, 1e308))
    return nearest if nearest <= limit else math.nextafter(nearest, 0)


class Budget(Part):
    """At least one item has a bound. If it `foresees`, no item of an estimate is too high."""

    def __init__(self, engine: Engine, bounds: tuple[Any, ...], foresees: bool):
        self.items = tuple(Fixed(item) for item, bound in enumerate(bounds) if bound is not None)
        self.foresees = foresees
        self.bounds, self.padded = engine.column("f8", len(bounds)), engine.column("f8", len(bounds))
        for item in self.items:
            bound = bounds[item]
            loose = max(bound, padded(float(min(bound, 1e308))))  # Adding an estimate may round upwards.
            self.bounds[item] = rounded_down(bound, "f8") if engine.compiled else bound
            self.padded[item] = rounded_down(loose, "f8") if engine.compiled else loose

    def is_exceeded(self, g: Cost, h: Cost) -> bool:
        for item in self.items:
            spent = item_of(g, item)
            if spent > self.bounds[item] or (self.foresees and spent + item_of(h, item) > self.padded[item]):
                return True
        return False
