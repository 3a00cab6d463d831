import json

import networkx as nx
import pytest

from rumbo import FormatError, search
from rumbo.spaces import read_graph
from rumbo.spaces.graph.readers import dimacs

ROADS = "c three towns\np sp 4 3\na 1 2 1\nc between\na 1 3 5\n\na 2 3 2\n"
PLACES = "p aux sp co 4\nv 1 0 0\nv 2 -1 0\nv 3 -3 0\nv 4 9 9\n"
TOWNS = """
directed = false
start = "I"
goal = "M"
edges = [
  ["I", "A", 3], ["I", "D", 4], ["A", "B", 4], ["A", "D", 5], ["B", "C", 4],
  ["B", "E", 5], ["D", "E", 2], ["E", "F", 4], ["F", "M", 3],
]
[heuristic]
I = 11
A = 10.4
B = 6.7
C = 4
D = 8.9
E = 6.9
F = 3
"""


def graphml(body, keys='<key id="w" for="edge" attr.name="weight"/>'):
    return f'<graphml>{keys}\n<graph edgedefault="directed">\n{body}\n</graph></graphml>'


@pytest.fixture(params=["plain", "scanned"])
def either_reader(request, monkeypatch):
    if request.param == "scanned":
        monkeypatch.setattr(dimacs, "COMPILED_BYTES", 0)


def test_dimacs_with_its_coordinates(saved, either_reader):
    saved("a.co.gz", PLACES)
    graph = read_graph(saved("a.gr", ROADS.replace("\n", "\r\n")))
    assert list(graph.edges()) == [(1, 2, 1), (1, 3, 5), (2, 3, 2)]
    assert dict(graph.positions) == {1: (0, 0), 2: (-1, 0), 3: (-3, 0), 4: (9, 9)}
    assert search(graph.problem(1, 3)).path == [1, 2, 3]
    assert search(read_graph(saved("a.txt", ROADS), weight=False).problem(1, 3)).path == [1, 3]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (ROADS.replace("a 2 3 2\n", ""), 5, "cut short: it has 2 of the 3"),
        (ROADS + "a 1 4 1\n", 8, "promises only 3"),
        (ROADS.replace("1 3 5", "1 5 5"), 5, "5 is no node"),
        (ROADS.replace("1 3 5", "0 4 5"), 5, "0 is no node"),
        (ROADS.replace("1 3 5", "1 3 -5"), 5, "negative"),
        (ROADS.replace("1 3 5", "1 3"), 5, "expected 'a FROM TO COST'"),
        (ROADS.replace("1 3 5", "1 3 5x"), 5, "expected 'a FROM TO COST'"),
        ("p max 2 1\n", 1, "expected the header"),
        ("p sp 400000000 1\na 1 2 1\n", 1, "promises 400,000,000 nodes"),
        ("p sp 400000000 400000000\na 1 2 1\n", 2, "cut short"),
        ("p sp 2 99999999999\na 1 2 1\n", 1, "the limit is"),
    ],
)
def test_dimacs_faults(saved, either_reader, text, line, message):
    with pytest.raises(FormatError, match=message) as caught:
        read_graph(saved("bad.gr", text))
    assert caught.value.line == line


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("name", ["a.graphml", "a.json", "a.dot"])
def test_what_networkx_writes(tmp_path, kind, name):
    original = kind()
    original.add_nodes_from(
        (node, {"x": float(at), "y": 0.5}) for at, node in enumerate(["a b", "é", "007", "alone"])
    )
    original.add_weighted_edges_from([("a b", "é", 1.5), ("é", "007", 2.0), ("a b", "é", 4.0)], "length")
    path = tmp_path / name
    if name == "a.graphml":
        nx.write_graphml(original, path)
    elif name == "a.json":
        path.write_text(json.dumps(nx.node_link_data(original, edges="edges")))
    else:
        nx.nx_agraph.write_dot(original, path)
    graph = read_graph(path)
    assert graph.directed == original.is_directed()
    assert sorted(graph.edges()) == sorted(original.edges(data="length"))
    assert graph.positions["alone"] == (3, 0.5)
    assert read_graph(path, directed=not graph.directed).directed != graph.directed


def test_graphml_defaults_and_mixed_directions(saved):
    keys = '<key id="w" for="edge" attr.name="weight"><default>7</default></key>'
    body = '<edge source="A" target="B" directed="false"/>'
    body += '<edge source="B" target="C"><data key="w">2</data></edge>'
    graph = read_graph(saved("a.graphml", graphml(body, keys)))
    assert sorted(graph.edges()) == [("A", "B", 7), ("B", "A", 7), ("B", "C", 2)]


def test_json_keeps_its_types_and_follows_positions(saved):
    def edges(nodes, source, target):
        document = {"directed": True, "nodes": nodes, "links": [{"source": source, "target": target}]}
        return list(read_graph(saved("a.json", json.dumps(document))).edges())

    assert edges([{"id": 7}, {"id": "7"}], 7, "7") == [(7, "7", 1)]
    assert edges([{"id": [0, 1]}, {"id": [1, 1]}], [0, 1], [1, 1]) == [((0, 1), (1, 1), 1)]
    assert edges([{"name": "a"}, {"name": "b"}], 1, 0) == [(1, 0, 1)]
    assert edges([{"id": "a"}, {"id": "b"}], 1, 0) == [("b", "a", 1)]


def test_dot_has_chains_defaults_and_labels_as_costs(saved):
    text = "digraph { edge [label=2]; a -> b -> c; a -> {c d} [label=9, penwidth=3] }"
    assert list(read_graph(saved("a.gv", text)).edges()) == [
        ("a", "b", 2),
        ("a", "c", 9),
        ("a", "d", 9),
        ("b", "c", 2),
    ]


def test_a_dot_default_holds_only_for_the_edges_after_it(saved):
    with pytest.raises(FormatError, match="from 'a' to 'b' has no 'weight'"):
        read_graph(saved("a.gv", "digraph { a -> b; edge [weight=5]; b -> c }"))


def test_dot_attributes_that_are_not_followed(saved):
    graph = read_graph(saved("a.gv", 'digraph { charset=latin1; a [label="é"]; a -> b [dir=both] }'))
    assert (list(graph.edges()), graph.labels) == ([("a", "b", 1)], {"a": "é"})
    assert "dir= changes only the drawing" in graph.description


def test_a_nested_graphml_graph_has_its_own_direction(saved):
    inner = '<node id="n"><graph edgedefault="undirected"><edge source="a" target="b"/></graph></node>'
    graph = read_graph(saved("a.graphml", graphml(inner + '<edge source="b" target="c"/>')))
    assert sorted(graph.edges()) == [("a", "b", 1), ("b", "a", 1), ("b", "c", 1)]


def test_graphml_passes_over_the_elements_of_other_programs(saved):
    body = '<node id="a"><data key="k"><edge xmlns="urn:drawing" source="x" target="y"/></data></node>'
    graph = read_graph(saved("a.graphml", graphml(body + '<edge source="a" target="b" directed="True"/>')))
    assert list(graph.edges()) == [("a", "b", 1)]
    assert graph.directed


def test_an_accent_in_an_exercise_may_be_typed_in_either_way(saved):
    text = 'start = "Ma\u0301laga"\ngoal = "B"\nedges = [["Málaga", "B", 3]]'
    assert search(read_graph(saved("a.toml", text)).problem()).path == ["Málaga", "B"]


def test_the_towns_as_an_exercise(saved):
    graph = read_graph(saved("towns.toml", TOWNS))
    result = search(graph.problem(), prune="cycles", ties="newest", trace=True)
    agenda = [(node.state, round(node.value, 1)) for node in result.trace[3].agenda]
    assert agenda == [("F", 13), ("A", 13.4), ("B", 17.7), ("A", 19.4)]
    assert (result.path, result.cost, result.optimal) == (list("IDEFM"), 13, True)
    assert graph.problem("M", "I").heuristic is None
    assert graph.problem().replace(goal="C").heuristic is None


def test_an_exercise_with_tables_numbers_and_several_goals(saved):
    text = "start = 1\ngoals = [3, 4]\n[edges]\n1 = {2 = 1, 4 = 9}\n2 = [[3, 1, 'walk']]\n"
    text += "[positions]\n1 = [0, 0]\n2 = [0, 1]\n3 = [0, 2]\n4 = [5, 0]\n"
    problem = read_graph(saved("a.toml", text)).problem()
    assert [problem.heuristic(node) for node in "1234"] == [2, 1, 0, 0]
    assert search(problem, "bfs").path == ["1", "4"]
    assert search(problem).actions == [None, "walk"]


@pytest.mark.parametrize(
    ("name", "text", "line", "message"),
    [
        ("a.graphml", '<!DOCTYPE g [\n<!ENTITY a "aa">]>' + graphml('<node id="&a;"/>'), 2, "not expanded"),
        ("a.graphml", graphml('<node id="A"/>')[:-12], 4, "cut short"),
        ("a.graphml", graphml('<edge source="A"/>'), 3, "lacks the attribute 'target'"),
        ("a.graphml", graphml('<edge source="A" target="B"><data key="w">-1</data></edge>'), 3, "negative"),
        (
            "a.graphml",
            graphml(
                '<edge source="A" target="B"><data key="w">1</data></edge>\n<edge source="B" target="C"/>'
            ),
            4,
            "has no 'weight'.*--unweighted",
        ),
        ("a.graphml", graphml('<edge source="A" target="B" directed="maybe"/>'), 3, "neither directed"),
        ("a.json", '{"nodes": ["1", "2", "3"], "links": [{"source": 1, "target": 2}]}', None, "may be ids"),
        ("a.json", '[{"source": true, "target": 2}]', 1, "edge 1 needs"),
        ("a.json", '[{"source": NaN, "target": 2}]', 1, "edge 1 needs"),
        ("a.dot", 'digraph { "%a" -> b }', None, "drops a node's name"),
        ("a.gr", "p sp 2 1\na 1 2 \x1c", 2, "expected 'a FROM TO COST'"),
        ("a.toml", TOWNS.replace("C = 4", "C = " + "9" * 400), 13, "is above 1e"),
        ("a.xml", "<html/>", 1, "not GraphML"),
        ("a.json", '{"links": [\n{"source": 1,', 2, "cut short"),
        ("a.json", '{"links": [\n{"source": 1, "target": 2},\n{"source": 1}]}', 3, "edge 2 needs"),
        ("a.json", '{"edges": [\n\n{"source": 1, "target": 2, "cost": -1}]}', 3, "negative"),
        ("a.json", '{"A": 3}', None, "needs a list named"),
        ("a.json", "[" * 100_000, None, "cannot be read"),
        ("a.dot", "digraph {\na -> b\nc -> ;\n}", 3, "syntax error"),
        ("a.dot", "digraph {\na -> 1b }", 2, "badly delimited"),
        ("a.dot", "graph {\na -- b [weight=1]\nb -- c [weight=-1] }", 3, "negative"),
        ("a.toml", TOWNS.replace('"E", 2', '"E", -2'), 7, "negative"),
        ("a.toml", TOWNS.replace(', "E", 2', ', "E"'), 7, "has no cost"),
        ("a.toml", TOWNS.replace("C = 4", "X = 4"), 13, "'X', under heuristic, is in no edge"),
        ("a.toml", TOWNS.replace("C = 4", "C = nan"), 13, "must be a number"),
        ("a.toml", TOWNS.replace("start", "begin"), 3, "'begin' is unknown"),
        ("a.toml", TOWNS.replace('"I"\n', "I\n"), 3, "malformed"),
        ("a.toml", TOWNS + 'start = "I"', 17, "above the first"),
        ("a.ods", "PK", None, "a spreadsheet, which Rumbo does not read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_name_the_file_and_line(saved, capfd, name, text, line, message):
    path = saved(name, text)
    with pytest.raises(FormatError, match=message) as caught:
        read_graph(path)
    assert (caught.value.file, caught.value.line) == (str(path), line)
    assert capfd.readouterr().err == ""
