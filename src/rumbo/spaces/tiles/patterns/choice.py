"""Decides when to get pattern databases: once searching without them has cost as much as they would.

So no board, and no batch, takes much more than twice as long as the best choice in hindsight would.
"""

from collections import defaultdict

from rumbo.engine.engine import can_compile
from rumbo.engine.policy import SECONDS_TO_COMPILE_A_LOOP
from rumbo.spaces.tiles.patterns.partitions import Pattern
from rumbo.spaces.tiles.patterns.tables import SMALL, are_in_memory, not_on_disk, placements

# Rough seconds for each placement.
_TO_LOAD, _TO_BUILD, _TO_BUILD_INTERPRETED = 5e-10, 1e-8, 1e-5
_LOOPS = 5  # that are compiled to build tables and to search with them
_COMPILER_BYTES = 200 << 20

_spent_without: dict[tuple[Pattern, ...], float] = defaultdict(float)  # by all searches of this process


def are_worth_it(
    patterns: tuple[Pattern, ...], seconds: float, seconds_left: float, max_memory: int | None, first: bool
) -> bool:
    """Whether to get these tables, now that `seconds` more were spent without them.

    The `first` tables are taken to save nearly all of that time, and any later ones half.
    """
    if are_in_memory(patterns):
        return True
    _spent_without[patterns] += seconds if first else seconds / 2
    size, missing = placements(patterns), placements(not_on_disk(patterns))
    if size < SMALL:
        to_build = missing * _TO_BUILD_INTERPRETED
    else:
        to_build = missing * _TO_BUILD + _LOOPS * SECONDS_TO_COMPILE_A_LOOP if missing else 0
    price = to_build + size * _TO_LOAD
    if (_spent_without[patterns] < price and (missing or not first)) or seconds_left < 4 * price:
        return False
    if size >= SMALL and not can_compile():
        return False
    from rumbo.core.system.memory import headroom

    return size + _COMPILER_BYTES < (headroom() // 2 if max_memory is None else max_memory)
