import json
import math
import pickle
import random
import struct
import zlib
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from rumbo import FormatError, ProblemError, search
from rumbo.spaces import Graph, read_graph
from tests.spaces.graph.streets.maps import lattice_edges, osm_text

STORED = Path(__file__).parents[3] / "stored" / "format-1.rumbo"


def town():
    """`STORED` holds this graph, as the first version of the format has it. Never write that file again."""
    edges = lattice_edges(9, 0)
    graph = Graph.from_edges(
        [(*edge, at) for at, edge in enumerate(edges)], positions={e[0]: e[0] for e in edges}
    )
    return graph.with_turns(
        {(edges[0][0], edges[0][1], head): 3 for tail, head, _ in edges if tail == edges[0][1]}
    )


def looks(graph):
    paths = graph.paths([(start, goal) for start in graph.nodes[:3] for goal in graph])
    found = [(result.path, result.cost, result.actions) for result in paths]
    ways = graph.description, graph.prepared, graph.hierarchy is None, graph.labels, graph.exercise
    return repr([list(graph), list(graph.edges()), dict(graph.positions or {}), ways, found])


def samples(saved):
    odd = [None, True, 2.5, -(10**30), "ç\ud800", b"\0", (1, ("a", None)), frozenset([3]), math.inf]
    yield Graph.from_edges([(0, node, Fraction(1, 3), {"by": [node]}) for node in odd], directed=False)
    yield Graph.from_edges([("a", "b", Decimal("0.10"))])
    yield Graph.from_edges([])
    yield read_graph(saved("a.gr", "p sp 3 2\na 1 2 5\na 2 3 5000000000\n"))
    yield read_graph(saved("a.dot", 'digraph { a [label="Alpha"]; a -> b [weight=2.5] }'))
    yield read_graph(saved("a.toml", 'start = "S"\ngoal = "G"\nedges = [["S", "G", 1]]\n[heuristic]\nS = 1'))
    nodes = {10**10: (0, 0), 5: (1, 0), 6: (2, 0)}
    yield read_graph(
        saved("a.osm", osm_text(nodes, {1: (nodes, {"name": "X"})}, node_tags={5: {"barrier": "block"}}))
    )
    yield town().prepare()
    yield town().prepare().with_costs(lambda tail, head, cost: cost / 3)


def test_a_graph_comes_back_as_it_was(saved, tmp_path):
    for graph in samples(saved):
        graph.save(tmp_path / "a.rumbo")
        opened = read_graph(tmp_path / "a.rumbo")
        assert looks(opened) == looks(graph) == looks(pickle.loads(pickle.dumps(opened)))


def test_the_first_version_still_opens():
    graph = read_graph(STORED)
    assert graph.hierarchy is not None
    assert list(graph.edges()) == list(town().edges())
    pairs = [(start, goal) for start in graph.nodes[:6] for goal in graph]
    assert [result.cost for result in graph.paths(pairs)] == [result.cost for result in town().paths(pairs)]


def test_the_streets_of_the_first_version_still_open():
    graph = read_graph(STORED.with_name("format-1-streets.rumbo"))
    legs = search(graph.problem(10**10, 7)).legs()
    assert [(leg.street, leg.line) for leg in legs] == [
        ("Bow", [(0, 0), (1, 1), (2, 0)]),
        (None, [(2, 0), (3, 0)]),
    ]


def test_the_documented_layout():
    content = STORED.read_bytes()
    magic, version, checksum, size = struct.unpack_from("<8sIIQ", content)
    assert (magic, version, checksum) == (b"\x89RUMBO\r\n", 1, zlib.crc32(content[16:]))
    arrays = json.loads(content[24 : 24 + size])["arrays"]
    assert sum(int(kind[1]) * count for _, kind, count in arrays) == len(content) - 24 - size


def test_damage_is_refused(saved):
    content, draw = STORED.read_bytes(), random.Random(0)
    places = [*range(24), *draw.sample(range(len(content)), 60)]
    flipped = [content[:at] + bytes([content[at] ^ 1 << at % 8]) + content[at + 1 :] for at in places]
    for damaged in (*flipped, *(content[:at] for at in places), content + b"\0", pickle.dumps(town())):
        with pytest.raises(FormatError, match=r"damaged|newer"):
            read_graph(saved("a.rumbo", damaged))
    with pytest.raises(FormatError, match=r"version 2, which is newer.*upgrade"):
        read_graph(saved("a.rumbo", content[:8] + b"\2" + content[9:]))


def test_indices_are_checked_even_under_a_good_checksum(saved):
    content = STORED.read_bytes()
    start = 24 + struct.unpack_from("<Q", content, 16)[0]
    for name, kind, count in json.loads(content[24:start])["arrays"]:
        if kind == "i4":
            wrong = bytearray(content)
            struct.pack_into("<i", wrong, start + 4 * (count // 2), -(10**9))
            struct.pack_into("<I", wrong, 12, zlib.crc32(wrong[16:]))
            with pytest.raises(FormatError, match=name):
                read_graph(saved("a.rumbo", wrong))
        start += int(kind[1]) * count


def test_a_failure_leaves_the_old_file(saved, tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    path = saved("a.rumbo", STORED.read_bytes())
    with pytest.raises(ProblemError, match="of the class complex"):
        Graph.from_edges([(1j, 2)]).save(path)
    with pytest.raises(ProblemError, match=r"must end in \.rumbo"):
        town().save(tmp_path / "roads.csv")
    monkeypatch.setattr(Path, "replace", no_room)
    with pytest.raises(FormatError, match="No space"):
        town().save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert search(read_graph(path).problem((0, 0), (8, 8)))


def test_an_option_must_be_as_it_was_saved(saved, tmp_path):
    path = tmp_path / "a.rumbo"
    read_graph(saved("a.osm", osm_text({1: (0, 0), 2: (1, 0)}, {1: ([1, 2], {})})), mode="bike").save(path)
    assert len(read_graph(path, mode="bike", weight="time")) == 2
    for options in ({"mode": "car"}, {"weight": "length"}, {"weight": False}, {"directed": False}):
        with pytest.raises(FormatError, match="read as it was saved"):
            read_graph(path, **options)
