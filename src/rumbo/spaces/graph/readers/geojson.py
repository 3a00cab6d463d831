"""GeoJSON lines. Every point is a node, and lines join where they share one."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from rumbo.core.errors import ProblemError, brief
from rumbo.files.documents import parse_document
from rumbo.files.text import FilePath, read_text
from rumbo.spaces.graph.places.globe import are_degrees, great_circle
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.readers.node_link import MAX_BYTES
from rumbo.spaces.graph.storage.edges import Edges, check_size, checked_costs
from rumbo.spaces.graph.storage.names import ListedNames
from rumbo.spaces.graph.storage.records import as_number
from rumbo.spaces.graph.storage.vectors import cost_vector, pack_cost_vector, pack_vector
from rumbo.spaces.graph.streets.streets import Streets, numbered_names, street_name

# Whether a line is open along its points, and against them. The letters are those of many agencies' files.
_DIRECTIONS = {
    **dict.fromkeys(("yes", "true", "1", "1.0", "f", "ft"), (True, False)),
    **dict.fromkeys(("-1", "-1.0", "reverse", "t", "tf"), (False, True)),
    **dict.fromkeys(("no", "false", "0", "0.0", "b", "", "none", "alternating"), (True, True)),
    **dict.fromkeys(("reversible", "n"), (False, False)),
}


def read(path: FilePath, options: Options) -> Edges:
    document = parse_document(read_text(path, MAX_BYTES, encoding=options.encoding), path, is_toml=False)
    if not isinstance(document, dict):
        raise ProblemError("GeoJSON is one object, such as a FeatureCollection")
    return edges_of(document, options)


def edges_of(document: dict[str, Any], options: Options) -> Edges:
    features = document.get("features") if document.get("type") == "FeatureCollection" else [document]
    if not isinstance(features, list):
        raise ProblemError('a FeatureCollection needs a list named "features"')
    numbers: dict[tuple[float, float], int] = {}
    segments, properties = [], []
    for at, feature in enumerate(features):
        try:
            for line in _lines(feature.get("geometry", feature)):
                nodes = [numbers.setdefault(_point(position), len(numbers)) for position in line]
                segments += [(tail, head, at) for tail, head in pairwise(nodes) if tail != head]
            properties.append(dict(feature.get("properties") or {}))
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
            raise ProblemError(
                f"feature {at + 1} is malformed: a line is a list of [x, y], each two finite numbers"
            ) from None
    if not segments:
        raise ProblemError("the file holds no LineString or MultiLineString")
    check_size(len(numbers), 2 * len(segments))
    (tails, heads, owners), (xs, ys) = np.array(segments).T, np.array(list(numbers)).T
    in_degrees = bool(are_degrees(xs, ys).all()) and _may_be_degrees(document.get("crs"))
    ends = xs[tails], ys[tails], xs[heads], ys[heads]
    lengths = great_circle(*ends) if in_degrees else np.hypot(ends[0] - ends[2], ends[1] - ends[3])
    costs, note = _costs(options.weight, properties, owners, lengths, in_degrees)

    directions = np.ones((len(features), 2), bool)
    if options.directed is not False:
        for at in np.unique(owners).tolist():
            directions[at] = _directions(properties[at], at, bool(options.directed))
    along, against = directions[owners].T & (costs != math.inf)
    directed = bool(options.directed) or not directions.all()
    forward, backward = np.flatnonzero(along), np.flatnonzero(against & directed)
    chosen = np.concatenate([forward, backward])
    edges = Edges(
        ListedNames(numbers),
        pack_vector(np.concatenate([tails[forward], heads[backward]]), "i4"),
        pack_vector(np.concatenate([heads[forward], tails[backward]]), "i4"),
        pack_cost_vector(costs[chosen]),
        directed,
        notes=[note],
    )
    edges.coordinates = pack_vector(xs, "f8"), pack_vector(ys, "f8")
    edges.degrees = edges.coordinates if in_degrees else None
    names, name_of = numbered_names(map(street_name, properties))
    edges.streets = Streets(names, pack_vector(np.asarray(name_of)[owners[chosen]], "i4"))
    return edges


def _lines(geometry: Any) -> Iterator[Any]:
    """Points and polygons are passed over."""
    kind = None if geometry is None else geometry["type"]
    if kind == "LineString":
        yield geometry["coordinates"]
    elif kind == "MultiLineString":
        yield from geometry["coordinates"]
    elif kind == "GeometryCollection":
        for part in geometry["geometries"]:
            yield from _lines(part)


def _point(position: Any) -> tuple[float, float]:
    x, y, *_ = position
    if not (abs(x) < 1e150 and abs(y) < 1e150):
        raise ValueError
    return float(x), float(y)


def _may_be_degrees(crs: Any) -> bool:
    """Files from before the standard of 2016 may name another system. These are WGS 84, NAD83 and ETRS89."""
    return crs is None or any(code in str(crs) for code in ("CRS84", "4326", "4269", "4258"))


def _directions(properties: dict[str, Any], at: int, directed: bool) -> tuple[bool, bool]:
    value = properties.get("oneway")
    if value is None:
        return True, not directed
    if str(value).lower() not in _DIRECTIONS:
        raise ProblemError(
            f"feature {at + 1} has oneway={brief(value)}, which is not yes, no or -1. "
            "To pass over that property, give --undirected (directed=False)"
        )
    return _DIRECTIONS[str(value).lower()]


def _costs(
    weight: Any, properties: list[dict[str, Any]], owners: Any, lengths: Any, in_degrees: bool
) -> tuple[Any, str]:
    """The cost of each segment, and a note. A feature's own cost is shared out among its segments by length."""
    if weight is False:
        return np.ones(len(owners), int), "every edge costs 1"
    if weight is None or (weight == "length" and not any(weight in found for found in properties)):
        return lengths, "cost in metres" if in_degrees else "cost is length"
    lines, places = np.unique(owners, return_inverse=True)
    given = checked_costs(
        [as_number(properties[at].get(weight)) for at in lines.tolist()],
        lambda at, what: ProblemError(f"feature {lines[at] + 1} {what}, in the property {brief(weight)}"),
    )
    costs = cost_vector(list(given))[places]
    if len(lines) < len(owners):
        shares = np.maximum(lengths, 1e-300)
        costs = costs.astype(float) * (shares / np.bincount(places, shares)[places])
    return costs, f"cost from property {brief(weight)}"
