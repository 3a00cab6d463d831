"""Columns of integers, for the tables of the default search, which grow to millions of entries."""

from array import array
from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Column

_TYPE_CODES = {"i4": "i", "i8": "q"}


def integers(engine: Engine, kind: str, size: int) -> Column:
    """So many zeros. The interpreted engine's own column is a list, which takes 40 bytes for a large integer."""
    zeros: Any = engine.column(kind, size) if engine.compiled else array(_TYPE_CODES[kind], [0]) * size
    return zeros


def refill(column: Column, size: int) -> None:
    """Replace the items with so many zeros. The column stays the same object, as woven code needs."""
    if isinstance(column, array):
        column[:] = array(column.typecode, [0]) * size
    elif isinstance(column, list):
        column[:] = [0] * size
    else:
        column.renew(size)
