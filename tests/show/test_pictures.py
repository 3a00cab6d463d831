import base64
import io
import pickle
import re
import sys
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pygraphviz
import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image, ImageColor

from rumbo import FormatError, Problem, ProblemError, RumboError, best_move, freeze, plan, search
from rumbo.core.text import label
from rumbo.examples import tictactoe
from rumbo.games import game_tree
from rumbo.show import picture, replay, save, style
from rumbo.spaces import Graph, Grid, read_graph, read_tsp, sliding_tiles

SOLUTION = {"stroke": style.PATH}


def backdrop(drawing):
    (image,) = drawing.root.findall(".//{*}image")
    head, data = image.get("{http://www.w3.org/1999/xlink}href").split(",")
    assert head == "data:image/png;base64"
    return Image.open(io.BytesIO(base64.b64decode(data)))


def test_tree_of_a_star_on_the_towns(lecture, drawn):
    tree = drawn(lecture("astar"))
    assert [label[:2] for label in tree.labels_with(**SOLUTION)] == [
        [f"#{n}", s] for n, s in enumerate("IDEFM", 1)
    ]
    waiting = [["A", "3+10.4=13.4"], ["A", "9+10.4=19.4"], ["B", "11+6.7=17.7"]]
    assert sorted(tree.labels_with(fill=style.OPEN)) == waiting
    assert sorted(tree.labels_with(stroke_dasharray="1,5")) == [[state, "× cycle"] for state in "DEI"]


def test_tree_of_the_british_museum_has_the_slides_27_nodes(lecture, drawn):
    tree = drawn(lecture("museum"), pruned=False)
    assert len(tree.nodes) == 27
    assert sorted(label[2] for label in tree.labels if label[1] == "M") == ["13", "17", "19", "25"]
    assert [label[1:] for label in tree.labels_with(**SOLUTION)][-1] == ["M", "13"]


def test_iterative_deepening_leaves_the_last_line_partly_expanded(lecture, drawn):
    tree = drawn(lecture("ids"))
    halved = [tree.texts_of(node)[-2] for node in tree.nodes if node.find("{*}defs") is not None]
    assert halved == list("IDEF")
    assert [text for text in tree.texts if text.startswith("bound")] == [f"bound {n}" for n in range(5)]


def test_both_halves_of_a_two_way_search_are_marked(lecture, drawn):
    marked = drawn(lecture("bidirectional", prune="paths", ties=None)).labels_with(**SOLUTION)
    assert {label[-2] for label in marked} == set("IDEFM")


@pytest.mark.parametrize("room", [1, 2, 7, 40])
def test_a_folded_tree_accounts_for_every_node(drawn, room):
    result = search(sliding_tiles("7 2 4 5 0 6 8 3 1"), "astar", trace=True)
    total = 1 + sum(len(step.added) for step in result.trace)
    tree = drawn(result, "tree", max_nodes=room)
    assert len(tree.nodes) == room
    assert (
        sum(int(text[1:].replace(",", "")) for text in tree.texts if re.fullmatch(r"\+[\d,]+", text))
        == total - room
    )
    assert any(text.startswith(f"{total - room:,} of {total:,} nodes are left out") for text in tree.texts)


def test_many_refused_siblings_share_a_node(drawn):
    result = search(Problem(start=0, goal=20, successors=lambda n: [n + 1, n, n, n]), trace=True)
    assert drawn(result).labels.count(["× 3 pruned"]) == 20
    assert "Not drawn: 60 successors pruned when generated." in drawn(result, max_nodes=30).texts


def test_a_very_deep_tree_keeps_both_ends(drawn):
    result = search(Problem(start=0, goal=5000, successors=lambda n: [n + 1]), trace=True)
    tree = drawn(result, max_nodes=20)
    assert [tree.labels[0][1], tree.labels[-1][1]] == ["0", "5000"]
    assert "… 4,981 nodes …" in tree.texts


def test_a_pickled_result_has_the_same_tree(lecture, drawn):
    result = lecture("astar")
    assert drawn(pickle.loads(pickle.dumps(result))).labels == drawn(result).labels


def test_states_that_cannot_be_hashed(drawn):
    problem = Problem(start=[0], goal=[2], successors=lambda s: [[s[0] + 1]], key=freeze)
    result = search(problem, trace=True)
    assert [label[1] for label in drawn(result).labels_with(**SOLUTION)] == ["[0]", "[1]", "[2]"]
    assert len(drawn(result, "graph", max_nodes=5).nodes) == 5
    assert replay(result.trace).html()


def test_graph_draws_each_road_once(lecture, drawn):
    graph = drawn(lecture("astar"), "graph")
    assert sorted(label[0] for label in graph.labels) == sorted("IABCDEFM")
    assert sorted(graph.texts_of(edge)[0] for edge in graph.edges) == sorted("344545243")
    assert sum(edge.find("{*}path").get("stroke") == style.PATH for edge in graph.edges) == 4


def test_graph_without_a_trace_and_one_too_big(drawn):
    ring = Graph.from_edges([(n, (n + 1) % 500, 1) for n in range(500)])
    graph = drawn(search(ring.problem(0, 300)), max_nodes=30)
    assert len(graph.nodes) == 30
    assert ["300", "goal"] in graph.labels
    assert any(text.startswith("Left out: at least") for text in graph.texts)


def test_map_has_walls_and_the_explored_area_where_they_are(drawn):
    walls = np.zeros((3, 5), bool)
    walls[0, 1] = True
    image = backdrop(drawn(search(Grid(walls=walls).problem((0, 0), (2, 0)), "bfs", trace=True)))
    cell = image.width // 5
    assert image.height == 3 * cell

    def colour(row, column):
        return image.getpixel((column * cell + 4, row * cell + 4))

    expected = {(0, 1): style.WALL, (1, 0): style.EXPLORED, (2, 4): style.PAPER}
    assert {at: colour(*at) for at in expected} == {
        at: ImageColor.getrgb(name) for at, name in expected.items()
    }


def test_map_of_a_long_path_and_of_a_small_corner(drawn):
    grid = Grid(walls=np.zeros((40, 3000), bool))
    assert "cost 2999" in " ".join(drawn(search(grid.problem((0, 0), (0, 2999)), compile=False)).texts)
    corner = drawn(search(grid.problem((0, 0), (0, 5)), "bfs", trace=True))
    assert "Shown: rows 0 to 39 and columns 0 to 63, of 40 × 3,000." in corner.texts


def test_a_path_that_wraps_is_not_drawn_across_the_map(drawn):
    result = search(Grid(walls=np.zeros((2, 9), bool), wrap=True).problem((0, 1), (0, 7)), compile=False)
    assert len(drawn(result).edges) == 2


def test_road_map(shared_data, drawn):
    graph = read_graph(shared_data / "roads" / "piedmont.graphml")
    drawing = drawn(search(graph.problem("53025057", "53126000"), trace=True))
    colours = {colour for _, colour in backdrop(drawing).getcolors(10_000)}
    assert {ImageColor.getrgb(style.EXPLORED), ImageColor.getrgb(style.OPEN_LINE)} <= colours


def test_tiles_are_a_strip_of_boards(drawn):
    result = search(sliding_tiles([[1, 2, 5], [3, 4, 0], [6, 7, 8]]))
    strip = drawn(result)
    assert [text for text in strip.labels[0] if ". " in text] == ["1. up", "2. left", "3. left"]
    assert [int(text) for text in strip.labels[0] if text.isdigit()] == [
        t for b in result.path for t in b if t
    ]


@pytest.mark.parametrize(
    "cities",
    [
        "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 30 40\n3 30 0\n4 0 40",
        "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n50 30 40 40 30 50",
    ],
)
def test_tour(tmp_path, drawn, cities):
    (tmp_path / "four.tsp").write_text(f"TYPE: TSP\nDIMENSION: 4\n{cities}\nEOF\n")
    tour = drawn(search(read_tsp(tmp_path / "four.tsp"), compile=False))
    assert len(tour.edges) == 4
    assert set("1234") <= set(tour.texts)
    assert any("cost 140" in text for text in tour.texts)


def test_game_tree_has_values_and_cut_offs(drawn):
    tree = drawn(best_move(game_tree([[6, 8], [4, 9, 7], [2, 5, 3]]), "alphabeta", trace=True))
    assert ["b", "MIN", "[6, ∞]", "≤ 4"] in tree.labels
    assert Counter(label[-1] for label in tree.labels)["× cut"] == 4
    assert [label[-1] for label in tree.labels_with(**SOLUTION)] == ["= 6", "= 6", "6"]


@pytest.mark.parametrize("strategy", [None, "minimax", "alphabeta", "scout", "sss"])
def test_each_game_strategy_is_drawn_and_replayed(drawn, strategy):
    result = best_move(tictactoe.game, strategy, max_depth=3, trace=True, compile=False)
    assert len(drawn(result, max_nodes=30).nodes) == 30
    assert replay(result, max_nodes=30).html()


def test_and_or_tree_has_labels_arcs_and_the_plan(trip, drawn):
    tree = drawn(plan(trip))
    labelled = {tuple(text for text in label if text[0] != "#")[:2] for label in tree.labels}
    assert {("trip", "[S]"), ("car", "[N]"), ("drive (1)", "[N]"), ("train (2)", "[S]")} <= labelled
    assert sum(edge.get("id").startswith("arc-") for edge in tree.edges) == 2
    options = {label[0] for label in tree.labels_with(**SOLUTION) if "(" in label[0]}
    assert options == {"train (2)", "buy (1)", "bus (1)"}


@pytest.mark.parametrize("kind", ["tree", "graph", "steps"])
def test_awkward_names_stay_text(awkward, awkward_names, drawn, kind):
    drawing = drawn(awkward, kind)
    assert set(awkward_names) <= set(drawing.texts)
    assert {element.tag.split("}")[1] for element in drawing.root.iter()} <= {
        "svg",
        "g",
        "text",
        "path",
        "polygon",
    }
    assert Image.open(io.BytesIO(picture(awkward, kind).png())).width > 100


@settings(max_examples=60)
@given(name=st.text("\\NGnl<>&#;\"'[]{}|x1 \n\0é", min_size=1, max_size=10))
def test_any_name_comes_back_from_the_dot_source(name):
    source = picture(search(Problem(start=name, goal=name, successors={}), trace=True)).dot()
    svg = ElementTree.fromstring(pygraphviz.AGraph(string=source).draw(format="svg", prog="dot"))
    assert label(name).strip() in [
        text.text.replace("\xa0", " ").strip() for text in svg.findall(".//{*}text")
    ]


@pytest.mark.parametrize(
    ("name", "beginning"),
    [
        ("a.svg", b"<?xml"),
        ("a.PNG", b"\x89PNG"),
        ("a.pdf", b"%PDF"),
        ("a.dot", b"digraph"),
        ("a.html", b"<!DOCTYPE"),
    ],
)
def test_save_goes_by_the_name(lecture, tmp_path, name, beginning):
    save(lecture("astar"), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(beginning)


def test_a_failure_leaves_the_old_file(lecture, tmp_path, monkeypatch):
    file = tmp_path / "tree.svg"
    file.write_text("old")
    with pytest.raises(ProblemError, match="trace=True"):
        save(lecture("astar", trace=False), file, kind="tree")
    with pytest.raises(ProblemError, match="Choose from tree, graph, steps"):
        save(lecture("astar"), file, kind="map")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(RumboError, match="needs Graphviz"):
        save(lecture("astar"), file)
    assert [(one.name, one.read_text()) for one in tmp_path.iterdir()] == [("tree.svg", "old")]


@pytest.mark.parametrize(
    ("name", "why"),
    [("a.jpg", "must end in"), ("no/a.svg", "no such folder"), ("d.svg", "cannot be written")],
)
def test_a_file_that_cannot_be_written(lecture, tmp_path, name, why):
    (tmp_path / "d.svg").mkdir()
    with pytest.raises(FormatError, match=why):
        save(lecture("astar"), tmp_path / name)


def test_a_notebook_gets_a_picture_of_a_result_and_a_table_of_its_trace(lecture):
    assert "<img" in lecture("astar")._repr_html_()
    assert "<table" in lecture("astar").trace._repr_html_()


def test_a_title_of_ones_own_stays_text(lecture):
    assert "Exercise &lt;3&gt;" in picture(lecture("astar"), title="Exercise <3>").svg()
