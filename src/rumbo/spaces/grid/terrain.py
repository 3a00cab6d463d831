"""What a grid is made from, whether it came from an array or from a file."""

from array import array
from dataclasses import dataclass, field

from rumbo.spaces.grid.directions import Cell


@dataclass
class Terrain:
    """`open` and `costs` are as in `Cells`, inside a border of wall."""

    shape: Cell
    open: bytearray
    costs: "array[float] | None" = None
    whole: bool = True
    starts: list[Cell] = field(default_factory=list)
    goals: list[Cell] = field(default_factory=list)
    diagonal: bool = False
    """Whether its format has 8 neighbours."""
    legend: str = ""
    """How a file was read."""
    water: "Terrain | None" = None
    """The walls that are open to a trip that begins on one of them, as water is in a Moving AI map."""
