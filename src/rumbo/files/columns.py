"""What the name of a column says about it, in the languages that people's tables come in."""

import re
from collections.abc import Sequence
from typing import Any

from rumbo.core.errors import ProblemError, brief

_PARTS_OF_NAME = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![^\W\d_A-Z])|\d+")
_ENDS = (
    (
        "source|src|from|origin|orig|start|tail|init|origen|desde|von|quelle|origem|origine|départ|depart",
        "target|dst|dest|destination|to|end|head|term|destino|hasta|nach|ziel|destinazione|arrivée|arrivee",
    ),
    ("de", "a|à|vers|para"),
    ("u", "v"),
    ("1", "2"),  # as in node1 and node2
    ("a", "b"),
)
_OF_A_NODE = {"id", "node", "name", "vertex", "station", "stop", "city", "town", "airport", "code"}

PLANE = ({"x"}, {"y"})
SPACE = (*PLANE, {"z"})
GLOBE = ({"lon", "lng", "long", "longitude", "longitud"}, {"lat", "latitude", "latitud"})
_OF_A_COORDINATE = {*_OF_A_NODE, "coord", "coordinate", "pos", "position", "deg", "degrees"}


def words(name: Any) -> str:
    """A column's name as words in lower case: "travel time" for travelTime and for TRAVEL_TIME."""
    return " ".join(_PARTS_OF_NAME.findall(str(name).lower() if str(name).isupper() else str(name))).lower()


def named_ends(names: Sequence[Any]) -> tuple[int, int] | None:
    """The columns that are named like the two ends of an edge or of a trip."""
    parts = [words(name).split() for name in names]
    roles = [" ".join(part for part in name if part not in _OF_A_NODE) for name in parts]
    for ends in _ENDS:
        found = [[at for at, role in enumerate(roles) if role in end.split("|")] for end in ends]
        if all(found) and (ends[0] not in ("1", "a") or _OF_A_NODE.intersection(parts[found[0][0]])):
            return found[0][0], found[1][0]
    return None


def named_axes(names: Sequence[Any], axes: tuple[set[str], ...]) -> list[int]:
    """The column of each axis of PLANE, SPACE or GLOBE. It is empty unless all are there."""
    roles = [" ".join(part for part in words(name).split() if part not in _OF_A_COORDINATE) for name in names]
    found = [[at for at, role in enumerate(roles) if role in known] for known in axes]
    return [places[0] for places in found] if all(found) else []


def names_a_position(names: Sequence[Any]) -> bool:
    return bool(named_axes(names, PLANE) or named_axes(names, GLOBE))


def find_column(names: Sequence[Any], wanted: Any) -> int:
    """Where the column is, given its name in any letter case, or its number from 1."""
    if isinstance(wanted, str):
        if wanted in names:
            return names.index(wanted)
        alike = [at for at, name in enumerate(names) if str(name).casefold() == wanted.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
    if str(wanted).isdecimal() and 1 <= int(str(wanted)[:18]) <= len(names):
        return int(wanted) - 1
    there = f"there are {listed(names)}" if names else "the edges have none"
    raise ProblemError(f"there is no column {brief(wanted)}: {there}")


def listed(names: Sequence[Any]) -> str:
    first = ", ".join(map(brief, names[:20]))
    return f"{first}, …" if len(names) > 20 else first
