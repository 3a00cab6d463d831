"""How large a grid and its costs may be."""

MAX_CELLS = 1 << 27
MAX_SIDE = 1 << 20
MAX_COST = 1e290  # no path's sum overflows


def shape_fault(rows: int, columns: int) -> str | None:
    """Why a grid cannot have this shape."""
    if rows <= 0 or columns <= 0:
        return f"a grid needs at least one cell, and this has {rows} rows of {columns}"
    if rows * columns > MAX_CELLS or max(rows, columns) > MAX_SIDE:
        return (
            f"{rows:,} rows of {columns:,} cells is past the limit, "
            f"which is {MAX_CELLS:,} cells and {MAX_SIDE:,} on a side"
        )
    return None


def cost_fault(cost: float) -> str | None:
    """Why a cell cannot have this cost."""
    if cost == float("inf") or 0 <= cost <= MAX_COST:
        return None
    what = "negative" if cost < 0 else f"above {MAX_COST}" if cost > 0 else "not a number"
    return f"{cost} is {what}: a cost is 0 or more, and a wall is inf"
