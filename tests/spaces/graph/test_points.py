import pickle
import re

import networkx as nx
import pytest

from rumbo import ProblemError, search
from rumbo.cli.options import Target
from rumbo.cli.targets import load
from rumbo.spaces import Graph


def northern_streets():
    """At 60° north, a degree of longitude is half as long as one of latitude."""
    places = {"corner": (10.0, 60.0), "east": (10.03, 60.0), "north": (10.0, 60.02)}
    edges = [("corner", "east", 15), ("corner", "north", 20), ("east", "north", 25)]
    return Graph.from_edges(edges, directed=False, positions=places)


def test_the_nearest_node_is_nearest_on_the_ground():
    graph = northern_streets()
    assert graph.nearest(10.02, 60.017) == graph.node("near:10.02, 60.017") == "north"  # "east", in degrees
    assert graph.nearest(10.05, 60) == "east"


@pytest.mark.parametrize(
    ("text", "message"),
    [("near:60.01,10.01", "longitude, goes first"), ("near:10", "near:X,Y"), ("near:nan,60", "finite")],
)
def test_a_bad_point(text, message):
    with pytest.raises(ProblemError, match=message):
        northern_streets().node(text)


def test_no_node_is_near_a_point_without_positions():
    with pytest.raises(ProblemError, match="no positions"):
        Graph.from_edges([("A", "B")]).nearest(0, 0)


def projected():
    """Two crossings on the equator, a hundredth of a degree or 1,112 m apart."""
    streets = nx.Graph([("west", "east", {"length": 1112})])
    streets.add_node("west", x=500_000, y=0, lon=33.0, lat=0.0)
    streets.add_node("east", x=501_112, y=0, lon=33.01, lat=0.0)
    return streets


def test_a_projected_map_takes_degrees_or_its_own_units():
    graph = pickle.loads(pickle.dumps(Graph.from_networkx(projected())))
    assert [graph.nearest(33.009, 0), graph.nearest(33.001, 0)] == ["east", "west"]
    assert [graph.nearest(501_000, 50), graph.nearest(500_100, 50)] == ["east", "west"]
    assert search(graph.problem("west", "east")).cost == 1112


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ((33.0, 1.0), "'west', is 111 km away"),
        ((601_112, 0), "'east', is 100,000 away"),
        ((0.0, 33.0), "longitude, goes first"),
    ],
)
def test_a_far_point_is_refused_with_the_distance(point, message):
    with pytest.raises(ProblemError, match=message):
        Graph.from_networkx(projected()).nearest(*point)


def test_positions_that_may_be_degrees():
    graph = northern_streets()
    with pytest.raises(ProblemError, match=re.escape("is 10 away (1,112 km, if the positions are degrees)")):
        graph.nearest(10, 50)
    assert graph.nearest(10, 50, anywhere=True) == "corner"


def test_the_command_says_which_node_it_took(tmp_path):
    nx.write_graphml(projected(), tmp_path / "streets.graphml")
    loaded = load(Target(str(tmp_path / "streets.graphml"), "near:33.001,0", "near:33.01,0"))
    assert loaded.notes[1:] == [
        "near:33.001,0 is taken as the node 'west', which is 111 m away",
        "near:33.01,0 is taken as the node 'east', which is 0 m away",
    ]
