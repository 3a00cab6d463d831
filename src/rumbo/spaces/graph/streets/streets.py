"""The name and the shape of each edge."""

import math
import re
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any
from unicodedata import normalize

from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import suggestion
from rumbo.core.pickles import pickled_in
from rumbo.spaces.graph.storage.buffers import Numbers

NONE = -1
_LINE = re.compile(r"\s*LINESTRING\s*(?:Z\s*)?\((.*)\)\s*", re.IGNORECASE | re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


@pickled_in("rumbo.stored")
@dataclass(frozen=True, eq=False, repr=False)
class Streets:
    """A reader gives `name_of` and `shape_of` by edge, and a graph keeps them by arc. Either may hold NONE.

    The points of shape s, which include both its ends, are those from `first_point[s]` up to `first_point[s + 1]`.
    An edge without a shape is a straight line.
    """

    names: list[str]
    """Semicolons join the names of an edge that has several."""
    name_of: Numbers
    shape_of: Numbers | None = None
    first_point: Numbers | None = None
    xs: Numbers | None = None
    ys: Numbers | None = None

    def taken(self, places: Sequence[int]) -> "Streets":
        """For the edges or arcs at these places."""
        name_of = array("i", map(self.name_of.__getitem__, places))
        return replace(
            self,
            name_of=name_of,
            shape_of=self.shape_of and array("i", map(self.shape_of.__getitem__, places)),
        )

    def name(self, arc: int) -> str | None:
        return None if self.name_of[arc] == NONE else self.names[self.name_of[arc]]

    def shape(self, arc: int) -> list[tuple[float, float]]:
        """The points of the arc's edge, from either end to the other; or none if it is straight."""
        if self.shape_of is None or self.shape_of[arc] == NONE:
            return []
        assert self.first_point and self.xs and self.ys
        span = slice(*self.first_point[self.shape_of[arc] : self.shape_of[arc] + 2])
        return list(zip(self.xs[span], self.ys[span], strict=True))

    def numbers_of(self, wanted: Any) -> list[int]:
        """The places in `names` of the street, in any letter case. An unknown street is an error."""
        folded = _folded(str(wanted))
        found = [
            at
            for at, name in enumerate(map(_folded, self.names))
            if folded in name and folded in (name, *map(str.strip, name.split(";")))
        ]
        if not found:
            raise ProblemError(f"the map has no street {brief(wanted)}{suggestion(str(wanted), self.names)}")
        return found


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold().strip()


def numbered_names(names: Iterable[str | None]) -> tuple[list[str], Numbers]:
    """The distinct names, and the place among them of each name given."""
    numbers: dict[str, int] = {}
    places = array("i", (numbers.setdefault(name, len(numbers)) if name else NONE for name in names))
    return list(numbers), places


def street_name(attributes: Mapping[Any, Any]) -> str | None:
    """OSMnx gives a list where it has joined several streets, and GraphML holds that list as Python's text."""
    name = attributes.get("name")
    if not isinstance(name, str | list):
        name = attributes.get("ref")
    if isinstance(name, str) and name.startswith(("['", '["')):
        name = [single or double for single, double in _QUOTED.findall(name)]
    if isinstance(name, list):
        return ";".join(sorted(map(str, name)))
    return name if isinstance(name, str) else None


def streets_in(edges: Sequence[Mapping[Any, Any]]) -> Streets | None:
    """From the attributes `name` and `geometry` of each edge, which is a Shapely line or its well-known text."""
    names, name_of = numbered_names(map(street_name, edges))
    shapes = {at: points for at, edge in enumerate(edges) if (points := _points(edge.get("geometry")))}
    if not shapes:
        return Streets(names, name_of) if names else None
    shape_of = array("i", [NONE]) * len(edges)
    for shape, edge in enumerate(shapes):
        shape_of[edge] = shape
    flat = array("d", chain.from_iterable(shapes.values()))
    first_point = array("i", accumulate((len(points) // 2 for points in shapes.values()), initial=0))
    return Streets(names, name_of, shape_of, first_point, flat[::2], flat[1::2])


def _points(geometry: Any) -> list[float] | None:
    """Each point's x and then its y; or None for anything that is not a line."""
    if getattr(geometry, "geom_type", None) == "LineString":
        import shapely

        numbers = shapely.get_coordinates(geometry).ravel().tolist()
    elif isinstance(geometry, str) and (line := _LINE.fullmatch(geometry)):
        try:
            numbers = [float(word) for point in line[1].split(",") for word in point.split()[:2]]
        except ValueError:
            return None
    else:
        return None
    return numbers if len(numbers) >= 4 and len(numbers) % 2 == 0 and math.isfinite(sum(numbers)) else None
