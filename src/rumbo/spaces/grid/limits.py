"""How large a grid and its costs may be."""

import math

MAX_CELLS = 1 << 27
MAX_SIDE = 1 << 20
MAX_COST = 1e290  # no path's sum overflows


def shape_fault(*shape: int) -> str | None:
    """Why a grid cannot have this shape."""
    size = f"{shape[-2]:,} rows of {shape[-1]:,}"
    if len(shape) == 3:
        size = f"{shape[0]:,} layers of {size}"
    if min(shape) <= 0:
        return f"a grid needs at least one cell, and this has {size}"
    if math.prod(shape) > MAX_CELLS or max(shape) > MAX_SIDE:
        return f"{size} cells is past the limit, which is {MAX_CELLS:,} cells and {MAX_SIDE:,} on a side"
    return None


def cost_fault(cost: float) -> str | None:
    """Why a cell cannot have this cost."""
    if cost == float("inf") or 0 <= cost <= MAX_COST:
        return None
    what = "negative" if cost < 0 else f"above {MAX_COST}" if cost > 0 else "not a number"
    return f"{cost} is {what}: a cost is 0 or more, and a wall is inf"
