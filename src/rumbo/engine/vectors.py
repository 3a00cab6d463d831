"""Tuple costs in both engines. Python holds one as `Totals`, and machine code as a vector of floats."""

from typing import Any

from rumbo.engine.parts import Kind, compiles_to


def vector_kind(width: int) -> str:
    """The kind of a column of tuple costs with so many items."""
    return f"f8x{width}"


def width_of(kind: Kind | None) -> int:
    """The items in a vector of this kind, or 0 for any other kind."""
    return int(kind[3:]) if isinstance(kind, str) and kind.startswith("f8x") else 0


@compiles_to("vector_item({0}, {1})")
def item_of(cost: Any, place: int) -> Any:
    """One item of a tuple cost. The place must be a constant. A number has itself in every place."""
    return cost[place] if isinstance(cost, tuple) else cost
