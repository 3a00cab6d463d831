import json
import math
import pickle

import networkx as nx
import numpy as np
import pytest
import shapely

from rumbo import FormatError, Problem, ProblemError, search
from rumbo.spaces import Graph, read_graph
from tests.spaces.graph.streets.maps import DEGREE, lattice_edges


def line(points, **properties):
    return {
        "type": "Feature",
        "properties": properties,
        "geometry": {"type": "LineString", "coordinates": points},
    }


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


LINES = collection(
    line([[0, 0, 7], [0.01, 0], [0.04, 0]], name="High Street", minutes=8),
    line([[0.01, 0], [0.01, 0.02]], name="Mill Lane", oneway="yes", minutes=1),
    {"type": "Feature", "properties": None, "geometry": {"type": "Point", "coordinates": [9, 9]}},
    {"type": "Feature", "properties": {}, "geometry": None},
)


@pytest.mark.parametrize("name", ["town.geojson", "town.geojson.gz", "town.json"])
def test_lines_join_where_they_share_a_point(saved, name):
    graph = read_graph(saved(name, LINES))
    result = search(graph.problem(graph.nearest(0.04, 0), graph.nearest(0.01, 0.02)))
    assert [(leg.street, leg.length) for leg in result.legs()] == [
        ("High Street", pytest.approx(0.03 * DEGREE)),
        ("Mill Lane", pytest.approx(0.02 * DEGREE)),
    ]
    assert result.to_geojson()["geometry"]["coordinates"] == [[0.04, 0], [0.01, 0], [0.01, 0.02]]
    assert not search(graph.problem((0.01, 0.02), (0, 0)))


def test_the_options_of_geojson(saved):
    path, ends = (
        saved("town.geojson", LINES),
        [((0, 0), (0.01, 0.02)), ((0.01, 0.02), (0.04, 0)), ((0.04, 0), (0, 0))],
    )
    assert read_graph(path, weight="minutes").costs(ends) == pytest.approx([3, math.inf, 8])
    assert read_graph(path, directed=False, weight="minutes").costs(ends) == pytest.approx([3, 7, 8])
    assert read_graph(path, directed=True, weight=False).costs(ends) == [2, math.inf, math.inf]
    planar = {"type": "MultiLineString", "coordinates": [[[500, 0], [503, 4]], [[503, 4], [503, 6]]]}
    assert read_graph(saved("planar.geojson", json.dumps(planar))).costs([((503, 6), (500, 0))]) == [7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1]", "one object"),
        (collection(), "no LineString"),
        (collection(line([[0, 0], ["east", 1]], km=1)), "feature 1 is malformed"),
        (collection(line([[0, 0], [math.nan, 1]], km=1)), "feature 1 is malformed"),
        (collection(line([[0, 0], [1, 1]], km=1, oneway="Sundays")), "oneway='Sundays'"),
        (collection(line([[0, 0], [1, 1]], km=1), line([[0, 0], [2, 1]])), "feature 2 has no cost"),
    ],
)
def test_bad_geojson(saved, text, message):
    with pytest.raises(FormatError, match=message):
        read_graph(saved("bad.geojson", text), weight="km")


def osmnx_like(geometry):
    """Two parallel streets, of which the shorter is drawn from its far end, and then a straight one."""
    streets = nx.MultiGraph()
    streets.add_nodes_from([("a", {"x": 0, "y": 0}), ("b", {"x": 2, "y": 0}), ("c", {"x": 3, "y": 0})])
    streets.add_edge("a", "c", length=math.inf, name="Gone")
    streets.add_edge("a", "b", length=9, name="Crescent", geometry=geometry([(0, 0), (1, 4), (2, 0)]))
    streets.add_edge(
        "a", "b", length=4, name="['Bow', \"O'Neil\"]", geometry=geometry([(2, 0), (1.5, 1), (1, 1), (0, 0)])
    )
    streets.add_edge("b", "c", length=1, ref="A1")
    return streets


@pytest.mark.parametrize("source", ["networkx", "graphml", "saved"])
def test_a_route_follows_the_shapes_of_osmnx(tmp_path, source):
    graph = Graph.from_networkx(osmnx_like(shapely.LineString), "length")
    if source == "graphml":
        nx.write_graphml(osmnx_like(lambda points: shapely.LineString(points).wkt), tmp_path / "a.graphml")
        graph = read_graph(tmp_path / "a.graphml", weight="length")
    elif source == "saved":
        graph.save(tmp_path / "a.rumbo")
        graph = read_graph(tmp_path / "a.rumbo")
    result, bow = search(graph.problem("a", "c")), [[0, 0], [1, 1], [1.5, 1], [2, 0], [3, 0]]
    assert result.to_geojson()["geometry"] == {"type": "LineString", "coordinates": bow}
    assert [(leg.street, leg.cost) for leg in result.legs()] == [("Bow;O'Neil", 4), ("A1", 1)]
    assert search(graph.problem("c", "a")).to_geojson()["geometry"]["coordinates"] == bow[::-1]
    detour = search(graph.without(streets=["o'neil"]).problem("a", "c")).to_geojson()
    assert (detour["geometry"]["coordinates"][1], detour["properties"]["cost"]) == ([1, 4], 10)
    with pytest.raises(ProblemError, match="did you mean Crescent"):
        graph.without(streets=["Cresent"])


def test_a_projected_map_gives_degrees():
    streets = nx.DiGraph([(1, 2, {"length": 1, "geometry": "LINESTRING (5000 0, 5500 300, 6000 0)"})])
    for node, (x, y) in enumerate([(5000, 0), (6000, 0), (5000, 1000)], 1):
        streets.add_node(node, x=x, y=y, lon=x / 1e5, lat=y / 1e5)
    drawn = search(Graph.from_networkx(streets).problem(1, 2)).to_geojson()["geometry"]["coordinates"]
    assert np.allclose(drawn, [[0.05, 0], [0.055, 0.003], [0.06, 0]])


def test_what_cannot_be_put_on_a_map():
    graph = Graph.from_edges([("A", "B")], positions={"A": (1, 2), "B": (3, 4)})
    assert search(graph.problem("A", "A")).to_geojson()["geometry"]["coordinates"] == [[1, 2], [1, 2]]
    stored = pickle.loads(pickle.dumps(search(graph.problem("A", "B"))))
    assert graph.to_geojson(stored)["geometry"]["coordinates"] == [[1, 2], [3, 4]]
    for result, message in (
        (stored, "pickled"),
        (search(graph.problem("B", "A")), "no path"),
        (search(Graph.from_edges([("A", "B")]).problem("A", "B")), "no positions"),
        (search(Problem(start=1, goal=1, successors={})), "only a path in a graph"),
    ):
        with pytest.raises(ProblemError, match=message):
            result.to_geojson()


def test_what_is_within_reach():
    edges = lattice_edges(15, 0)
    peer, graph = (
        nx.MultiDiGraph(),
        Graph.from_edges(edges, positions={n: n for edge in edges for n in edge[:2]}),
    )
    peer.add_weighted_edges_from(edges)
    reach = graph.reach((7, 7), 17)
    assert dict(reach) == nx.single_source_dijkstra_path_length(peer, (7, 7), cutoff=17)
    outline, streets, *points = (
        shapely.geometry.shape(one["geometry"]) for one in reach.to_geojson()["features"]
    )
    assert outline.is_valid and outline.exterior.is_ccw and outline.contains(streets)
    assert len(points) == len(reach) and all(map(outline.contains, points))
    assert outline.area < streets.convex_hull.area


@pytest.mark.parametrize(("limit", "streets"), [(0, []), (15, [[[[0, 0], [1, 0]], [[1, 0], [1, 0.25]]]])])
def test_a_street_is_cut_where_the_cost_runs_out(limit, streets):
    graph = Graph.from_edges(
        [("A", "B", 10), ("B", "C", 20)], False, positions={"A": (0, 0), "B": (1, 0), "C": (1, 1)}
    )
    outline, *others = graph.reach("A", limit).to_geojson()["features"]
    assert [
        one["geometry"]["coordinates"] for one in others if one["properties"]["kind"] == "streets"
    ] == streets
    assert shapely.geometry.shape(outline["geometry"]).contains(shapely.Point(0, 0))


@pytest.mark.parametrize("count", [3, 40, 3000])
def test_the_nearest_nodes_are_those_of_a_scan(count):
    draw = np.random.default_rng(count)
    places = np.concatenate([draw.normal(0, 1, (300, 2)), draw.integers(-3, 3, (200, 2))]) + 500
    graph = Graph.from_edges([], nodes=range(500), positions=places)
    points = draw.uniform(497, 503, (count, 2)).round(1)
    expected = ((points[:, None] - places) ** 2).sum(axis=2).argmin(axis=1).tolist()
    assert graph.nearest(*points.T) == graph.nearest(points.tolist()) == expected
    assert graph.nearest([], []) == graph.nearest([]) == []
    with pytest.raises(ProblemError, match=r"\(0, 900\) is far off"):
        graph.nearest([500, 0], [500, 900])
    with pytest.raises(ProblemError, match="one length"):
        graph.nearest([500, 500], [500])


def test_near_prefers_the_main_part_of_the_map():
    ring = [(node, (node + 1) % 8) for node in range(8)]
    places = {node: (node, 0) for node in range(8)} | {
        "in": (0, 1),
        "out": (3, 1),
        "isle": (6, 1),
        "rock": (7, 1),
    }
    graph = Graph.from_edges(
        [*ring, ("in", 0), (3, "out"), ("isle", "rock"), ("rock", "isle")], positions=places
    )
    texts, notes = ("near:0,1", "near:3,1", "near:6,1"), []
    assert [graph.node(text, notes) for text in texts] == [0, 3, 6]
    assert "('isle' is 0 away, but cut off from most of the map)" in notes[-1]
    assert [graph.node(text, role="start") for text in texts] == ["in", 3, 6]
    assert graph.nearest([0, 3, 6], [1, 1, 1], role="goal") == [0, "out", 6]
    assert graph.nearest(6, 1) == "isle"
