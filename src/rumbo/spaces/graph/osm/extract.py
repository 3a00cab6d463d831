"""The highways, ferries, barriers and turn restrictions of an OpenStreetMap file, read by pyosmium."""

import os
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rumbo.core.errors import FormatError
from rumbo.files.expansion import MOST_VALUES_A_BYTE
from rumbo.files.extras import import_extra
from rumbo.files.text import FilePath

Tags = dict[str, str]

UNITS_A_DEGREE = 10_000_000
_SPARE_VALUES = 3_000_000  # A made-up lattice of streets packs far better than a real map does.
_FORMATS = {".pbf": "pbf", ".osm.gz": "osm.gz", ".osm.bz2": "osm.bz2", ".osm": "osm"}


@dataclass
class Relation:
    tags: Tags
    members: list[tuple[str, int, str]]
    """The type of each, "n", "w" or "r"; its id; and its role."""

    def ids(self, kind: str, role: str) -> list[int]:
        return [ref for its_kind, ref, its_role in self.members if (its_kind, its_role) == (kind, role)]


@dataclass
class Extract:
    """The points of way number w are those from `first_point[w]` up to `first_point[w + 1]`."""

    way_ids: list[int] = field(default_factory=list)
    ways: list[Any] = field(default_factory=list)
    """What `describe` made of each way's tags."""
    first_point: list[int] = field(default_factory=lambda: [0])
    points: Any = None
    """A row for each point: its node's id, its x and its y."""
    barriers: dict[int, Tags] = field(default_factory=dict)
    restrictions: list[Relation] = field(default_factory=list)

    def is_placed(self) -> Any:
        """For each point, whether its node is in the file. A way may run on past the edge of an extract."""
        return (abs(self.points[:, 1:]) <= (180 * UNITS_A_DEGREE, 90 * UNITS_A_DEGREE)).all(axis=1)


def read_extract(path: FilePath, describe: Callable[[Tags], Any]) -> Extract:
    """`describe` gives what is to be kept of a way's tags, or None to leave that way out."""
    osmium = import_extra("osmium", "osm", path)
    name = os.fspath(path).lower()
    form = next((form for ending, form in _FORMATS.items() if name.endswith(ending)), None)
    if form is None:
        raise FormatError(f"the name of an OpenStreetMap file must end in one of {', '.join(_FORMATS)}", path)
    try:
        # The path is made absolute, since osmium would download a name that looks like an address.
        return _read(osmium, osmium.io.File(os.path.abspath(path), form), path, describe)
    except OSError as error:
        raise FormatError(f"cannot read the file: {error.strerror}", path) from None
    except FormatError:
        raise
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        raise FormatError(f"the OpenStreetMap data is malformed or cut short: {error}", path) from None


def _read(osmium: Any, file: Any, path: FilePath, describe: Callable[[Tags], Any]) -> Extract:
    most_values = _SPARE_VALUES + MOST_VALUES_A_BYTE * os.path.getsize(path)
    store = osmium.index.create_map("flex_mem")
    locator = osmium.NodeLocationsForWays(store)
    locator.ignore_errors()
    objects = (
        osmium.FileProcessor(file)
        .with_filter(locator)
        .with_filter(osmium.filter.KeyFilter("barrier").enable_for(osmium.osm.NODE))
        .with_filter(osmium.filter.KeyFilter("highway", "route").enable_for(osmium.osm.WAY))
        .with_filter(osmium.filter.KeyFilter("type").enable_for(osmium.osm.RELATION))
    )
    extract, points, members = Extract(), array("q"), 0
    for count, one in enumerate(objects):
        if count + members + extract.first_point[-1] > most_values:
            raise FormatError(
                f"it unpacks to more than the limit of {MOST_VALUES_A_BYTE} points and objects for each byte. "
                "If you trust the file, convert it to plain .osm first",
                path,
            )
        kind = one.type_str()
        if kind not in "nwr" or not one.visible:
            continue
        if kind == "n":
            extract.barriers[one.id] = dict(one.tags)
        elif kind == "w" and (way := describe(dict(one.tags))) is not None:
            for node in one.nodes:
                place = node.location
                points.extend((node.ref, place.x, place.y))
            extract.way_ids.append(one.id)
            extract.ways.append(way)
            extract.first_point.append(len(points) // 3)
        elif kind == "r" and one.tags["type"].startswith("restriction"):
            listed = [(member.type, member.ref, member.role) for member in one.members]
            extract.restrictions.append(Relation(dict(one.tags), listed))
            members += len(listed)
    extract.points = np.array(points).reshape(-1, 3)
    _place_late_nodes(osmium, file, locator, store, extract)
    return extract


def _place_late_nodes(osmium: Any, file: Any, locator: Any, store: Any, extract: Extract) -> None:
    """Find the nodes that come after their ways, as in Overpass's answers, or have negative ids, as an editor's."""
    rows = np.flatnonzero(~extract.is_placed())
    ids = extract.points[rows, 0].tolist()
    places = {}
    if min(ids, default=0) < 0:  # The store keeps no negative ids.
        for node in osmium.FileProcessor(file, osmium.osm.NODE):
            if node.id < 0:
                places[node.id] = node.location.x, node.location.y
    # The store can be searched only once it is sorted, which the locator does when it meets a way.
    osmium.apply(osmium.io.FileBuffer(b"w1 Nn1\n", "opl"), locator)
    for row, node_id in zip(rows.tolist(), ids, strict=True):
        try:
            if node_id >= 0:
                place = store.get(node_id)
                places[node_id] = place.x, place.y
            extract.points[row, 1:] = places[node_id]
        except KeyError:
            continue  # The node lies outside the extract.
