"""A tuple cost for each arc or node, kept as a column for each item."""

from array import array
from functools import cached_property
from math import inf

from rumbo.core.totals import Totals
from rumbo.core.types import Cost
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Operation, Part, outside
from rumbo.spaces.graph.storage.buffers import Numbers, zeros


class Rows:
    def __init__(self, columns: list[Numbers]):
        self.columns = columns

    def at(self, place: int) -> Cost:
        """The tuple, in the form that `CostForm` gives."""
        items = Totals([column[place] for column in self.columns])
        return inf if inf in items else items or 0

    @cached_property
    def packed(self) -> Numbers:
        """All the items as floats, with those of a row side by side."""
        width = len(self.columns)
        packed = zeros("d", width * len(self.columns[0]))
        for item, column in enumerate(self.columns):
            packed[item::width] = column if column.typecode == "d" else array("d", column)
        return packed


class RowTable(Part):
    """The rows as a loop reads them."""

    def __init__(self, engine: Engine, rows: Rows):
        self.rows, width = rows, len(rows.columns)
        if engine.compiled:
            self.table = engine.table(rows.packed)
            self.load = Operation(f"load_vector({{0}} + {{1}} * {8 * width}, {width})")

    @outside
    def __getitem__(self, place: int) -> Cost:
        return self.rows.at(place)

    def native_getitem(self, place: int) -> Cost:
        return self.load(self.table.address, place)
