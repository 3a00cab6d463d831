"""Matrices, adjacency lists, tables of nodes, the formats of other programs, rasters and puzzles."""

import csv
import json
import math
import random
import subprocess
import sys
from itertools import product

import networkx as nx
import numpy as np
import openpyxl
import pytest
import tifffile
from PIL import Image

from rumbo import FormatError, plan, read_andor, search
from rumbo.cli import progress
from rumbo.cli.solvers import best_so_far
from rumbo.spaces import read_graph, read_grid

X = math.inf


def edges(graph):
    return " ".join(sorted(f"{tail}{head}{cost:g}" for tail, head, cost in graph.edges()))


@pytest.mark.parametrize(
    "text",
    [
        "town,A,B,C\nA,0,5,0\nB,0,0,3\nC,9,0,0\n",
        "Distances\n\n;A;B;C\nA;;5;\nB;;;3\nC;9;;\n",
        "A B C\nA 0 5 inf\nB - 0 3\nC 9 ∞ 0\n",
        "from/to,C,B,A\nA,0,5,0\nB,3,0,0\nC,0,0,9\n",
    ],
)
def test_a_matrix_with_names(saved, text):
    assert edges(read_graph(saved("a.csv", text))) == "AB5 BC3 CA9"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0,5,0\n0,0,3\n9,0,0\n", "015 123 209"),
        ("0 5 9\n5 0 3\n9 3 0\n", "015 029 105 123 209 213"),
        (",5,9\n5,,3\n9,3,\n", "015 029 105 123 209 213"),
        ("0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n", "011 121 231"),
        ("A,B,C\n0,5,0\n0,0,3\n9,0,0\n", "AB5 BC3 CA9"),
        ("A,0,5,0\nB,0,0,3\nC,9,0,0\n", "AB5 BC3 CA9"),
        ("0,1,2\n0,5,0\n0,0,3\n9,0,0\n", "015 123 209"),
        (",ANN,BOB,CY\nAnn,1,5,0\nBob,3,0,0\nCy,0,0,0\n", "AnnAnn1 AnnBob5 BobAnn3"),
        ("km,Al,Bi,Ca\nAlta,0,5,0\nBilbao,0,0,3\nCali,9,0,0\n", "AltaBilbao5 BilbaoCali3 CaliAlta9"),
        ("depot,P,Q,R\nA,1,2,0\nB,0,3,4\n", "AP1 AQ2 BQ3 BR4"),
    ],
)
def test_a_matrix_that_could_be_edges_is_asked_about(saved, text, expected):
    with pytest.raises(FormatError, match="--layout matrix"):
        read_graph(saved("a.csv", text))
    assert edges(read_graph("a.csv", layout="matrix")) == expected


def test_a_matrix_against_networkx(saved):
    draw = np.random.default_rng(0)
    for size in (4, 30, 420):
        cells = (
            draw.integers(1, 99, (size, size))
            * (draw.random((size, size)) < 0.3)
            * (1 - np.eye(size, dtype=int))
        )
        rows = [",".join(map(str, row)) for row in cells]
        expected = sorted(nx.from_numpy_array(cells, create_using=nx.DiGraph).edges(data="weight"))
        assert sorted(read_graph(saved("a.csv", "\n".join(rows)), layout="matrix").edges()) == expected
        with pytest.raises(FormatError, match="--layout"):
            read_graph("a.csv")
        named = [",".join(["", *map(str, range(size))]), *(f"{at},{row}" for at, row in enumerate(rows))]
        found = read_graph(saved("a.csv", "\n".join(named))).edges()
        assert sorted((int(tail), int(head), cost) for tail, head, cost in found) == expected


def test_zeros_and_triangles(saved):
    assert edges(read_graph(saved("a.csv", ",A,B\nA,0,0\nB,inf,0\n"))) == "AB0"
    chart = read_graph(saved("a.csv", ",A,B,C\nA,,,\nB,5,,\nC,9,3,\n"))
    assert not chart.directed and search(chart.problem("A", "C")).cost == 8
    for text, message in (
        (",A,B,C\nA,,0,4\nB,2,,\nC,,3,\n", "free edge or none"),
        (",A,B,C\nA,,5,\nB,,,3\nC,,,\n", "--directed or --undirected"),
        (",A,B,C\nA,0,1,1\nB,1,0,1\nC,1,1\n", "line 4: the matrix has 3 columns"),
    ):
        with pytest.raises(FormatError, match=message):
            read_graph(saved("a.csv", text))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "A B C\nB C\nC\n", "AB1 AC1 BC1"),
        ("a.adjlist", "# by NetworkX\nA B C\nB C D\n", "AB1 AC1 BC1 BD1"),
        ("a.txt", "My graph\nA: B C\nB: C\nC:\n", "AB1 AC1 BC1"),
        ("a.txt", "A -> New York, C\nNew York -> C\n", "AC1 ANew York1 New YorkC1"),
        ("a.txt", "A: B(5), C(9)\nB: C(3)\n", "AB5 AC9 BC3"),
        ("a.txt", "A: B 5, C 9\nB: C 3\n", "AB5 AC9 BC3"),
        ("a.txt", "A: B:5 C:9\nB: C:3\n", "AB5 AC9 BC3"),
        ("a.txt", "A: [('B', 5), ('C', 9)]\nB: [('C', 3)]\n", "AB5 AC9 BC3"),
        ("a.csv", 'node,neighbours\nA,"B, C"\nB,C\n', "AB1 AC1 BC1"),
        ("a.json", '{"A": ["B", "C"], "B": ["C"]}', "AB1 AC1 BC1"),
        ("a.json", '{"A": {"B": 5, "C": 9}, "B": {"C": 3}, "C": {}}', "AB5 AC9 BC3"),
    ],
)
def test_adjacency_lists(saved, name, text, expected):
    assert edges(read_graph(saved(name, text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A B C\nB D E\nC D F\n", "AB1 AC1 BD1 BE1 CD1 CF1"),
        ("1 2 3\n2 4\n", "121 131 241"),
        ("A,B;C\nB,C;D\nC,D\n", "AB1 AC1 BC1 BD1 CD1"),
        ("A B 5 C 9\nB C 3\nC D 1\n", "AB5 AC9 BC3 CD1"),
    ],
)
def test_adjacency_lists_that_could_be_edges_are_asked_about(saved, text, expected):
    with pytest.raises(FormatError, match="--layout adjacency"):
        read_graph(saved("a.txt", text))
    assert edges(read_graph("a.txt", layout="adjacency")) == expected


ROADS = "u,v,km\n1,2,60\n2,3,58\n"


@pytest.mark.parametrize(
    "text",
    [
        "id,name,lon,lat\n1,Oslo,10.75,59.9\n2,Moss,10.6,59.4\n3,Halden,11.4,59.125\n4,Ski,10.8,59.7\n",
        "Stops\nstop_name;stop_lat;stop_lon;stop_id\nSki;59,7;10,8;4\nOslo;59,9;10,75;1\nMoss;59,4;10,6;2\n"
        "Halden;59,125;11,4;3\n",
        "1 Oslo 10.75 59.9\n2 Moss 10.6 59.4\n3.0 Halden 11.4 59.125\n4 Ski 10.8 59.7\n",
    ],
)
def test_a_table_of_nodes(saved, rumbo, text):
    graph = read_graph(saved("roads.csv", ROADS), nodes=saved("nodes.csv", text))
    assert (len(graph), graph.positions["3"], graph.labels["2"]) == (4, (11.4, 59.125), "Moss")
    assert search(graph.problem("1", "3")).path == ["1", "2", "3"]
    assert search(graph.problem("Oslo", "Halden")).path == ["Oslo", "Moss", "Halden"]
    outcome = rumbo("solve", "roads.csv", "--nodes", "nodes.csv", "--start", "Oslo", "--goal", "Halden")
    assert "Oslo → Moss → Halden" in outcome.stdout and "names and positions from nodes.csv" in outcome.stdout
    (record,) = rumbo("batch", "roads.csv", saved("q.txt", "Oslo,Moss"), "--nodes", "nodes.csv").records
    assert record["path"] == ["Oslo", "Moss"]


def test_nodes_on_another_sheet_and_with_the_same_name(saved):
    book = openpyxl.Workbook()
    for title, text in (("Roads", ROADS), ("Towns", "id,name\n1,Oslo\n2,Nes\n3,Bodø\n4,Nes")):
        sheet = book.create_sheet(title)
        for line in text.split():
            sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save("map.xlsx")
    graph = read_graph("map.xlsx", sheet="Roads", nodes="map.xlsx:Towns")
    assert search(graph.problem("Oslo", "Bodø")).path == ["Oslo", "Nes (2)", "Bodø"]
    with pytest.raises(FormatError, match=r"map\.xlsx:SHEET"):
        read_graph("map.xlsx", sheet="Roads", nodes="map.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,x,y\n7,0,0\n", "no column names the graph's nodes"),
        ("id,x,y\n1,0,0\n1,2,2\n", "line 3: the node '1' is on line 2 too"),
        ("id,lat,lon\n1,120,0\n", "line 2: '120' is no latitude"),
    ],
)
def test_a_bad_table_of_nodes(saved, text, message):
    with pytest.raises(FormatError, match=message):
        read_graph(saved("roads.csv", ROADS), nodes=saved("nodes.csv", text))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize(
    ("name", "write"), [("a.gml", nx.write_gml), ("a.gexf", nx.write_gexf), ("a.net", nx.write_pajek)]
)
def test_what_networkx_writes(tmp_path, kind, name, write):
    original = kind()
    original.add_nodes_from(["a b", "é", "007", "alone"])
    original.add_weighted_edges_from([("a b", "é", 1.5), ("é", "007", 2.0), ("a b", "é", 4.0)])
    write(original, tmp_path / name)
    graph = read_graph(tmp_path / name)
    assert (graph.directed, list(graph)) == (original.is_directed(), list(original))
    assert sorted(graph.edges()) == sorted(original.edges(data="weight"))


def test_gml_with_parallel_edges_and_no_labels(saved):
    edge = "edge [ source 1 target 2 length {} graphics [ width 3 ] ]"
    text = f"graph [\n directed 1 node [ id 1 ] node [ id 2 ] {edge.format(5)} {edge.format(2)} ]"
    assert edges(read_graph(saved("a.gml", text))) == "122 125"


def test_gexf_leaves_out_a_weight_of_one(saved):
    nodes = "".join(f'<node id="{at}" label="{name}"/>' for at, name in enumerate("ABC"))
    links = '<edge source="0" target="1" weight="4"/><edge source="1" target="2"/>'
    text = f'<gexf xmlns="http://gexf.net/1.2"><graph><nodes>{nodes}</nodes><edges>{links}</edges></graph></gexf>'
    result = search(read_graph(saved("a.gexf", text)).problem("C", "A"))
    assert (result.path, result.cost) == (["C", "B", "A"], 5)


def test_every_section_of_pajek(saved):
    text = '% mine\n*Network x\n*Vertices 4\n1 "A" 0 0\n2 "B" 0 1\n3 C 1 1\n4 D 1 0\n*Arcs\n1 2 5 c Red\n*Edges\n2 3\n'
    text += "*Arcslist\n4 1 2\n*Matrix\n0 0 7 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n"
    graph = read_graph(saved("a.net", text))
    assert edges(graph) == "AB5 AC7 BC1 CB1 DA1 DB1" and graph.positions["D"] == (1, 0)
    assert edges(read_graph(saved("a.txt", "*Vertices 3\n*Edges\n1 3 2\n"))) == "132"


def test_a_tntp_zone_is_not_passed_through(saved):
    links = [(1, 2, 1), (2, 3, 1), (1, 4, 5), (4, 3, 5)]
    text = "<NUMBER OF LINKS> 4\n<FIRST THRU NODE> {}\n<END OF METADATA>\n\n~ \tInit node \tTerm node \tLength \t"
    text += "Free Flow Time \t;\n" + "".join(f"\t{a}\t{b}\t9\t{time}\t;\n" for a, b, time in links)
    for first, cost in ((1, 2), (4, 10)):
        graph = read_graph(saved("a_net.tntp", text.format(first)), weight="free_flow_time")
        assert search(graph.problem(1, 3)).cost == cost and graph.costs([(1, 3), (1, 2), (2, 3)]) == [
            cost,
            1,
            1,
        ]
    with pytest.raises(FormatError, match="'length', 'free_flow_time'"):
        read_graph("a_net.tntp")
    nodes = saved("a_node.tntp", "Node\tX\tY\t;\n" + "".join(f"{at}\t{at}\t0\t;\n" for at in range(1, 5)))
    assert read_graph("a_net.tntp", weight="Length", nodes=nodes).positions[4] == (4, 0)


def test_what_is_typed_and_drawn_in_yed(saved, rumbo):
    node = '<node id="n{}"><data key="g"><y:Shape><y:NodeLabel>{}<y:Model/></y:NodeLabel></y:Shape></data></node>'
    edge = '<edge source="n{}" target="n{}"><data key="g"><y:PolyLineEdge><y:Arrows source="{}" target="{}"/>'
    edge += "<y:EdgeLabel>{}</y:EdgeLabel></y:PolyLineEdge></data></edge>"
    body = "".join(node.format(*one) for one in enumerate(["Ås", "Ski", "Moss", "Rygge"]))
    for one in ((0, 1, "none", "standard", 7), (2, 1, "none", "none", 30), (3, 2, "delta", "none", 9)):
        body += edge.format(*one)
    text = '<graphml xmlns:y="http://www.yworks.com/xml/graphml">'
    text += f'<graph edgedefault="directed">{body}</graph></graphml>'
    (record,) = rumbo("solve", saved("a.graphml", text), "--start", "Ås", "--goal", "Rygge", "--json").records
    assert (record["path"], record["cost"]) == (["Ås", "Ski", "Moss", "Rygge"], 46)
    assert rumbo("solve", "a.graphml", "--start", "n0", "--goal", "n1", "--json").records[0]["path"] == [
        "n0",
        "n1",
    ]


@pytest.mark.parametrize("header", ["", "c roads\np sp 3 2\n"])
@pytest.mark.parametrize("name", ["a.gr", "a.txt"])
@pytest.mark.parametrize("first", [0, 1])
def test_dimacs_with_or_without_a_header(saved, name, header, first):
    graph = read_graph(saved(name, f"{header}a {first} {first + 1} 5\na {first + 1} {first + 2} 6\n"))
    assert list(graph) == [first, first + 1, first + 2] and search(graph.problem(first, first + 2)).cost == 11


@pytest.mark.parametrize("kind", ["f2", "f4", "f8", "u1", "i1", "u2", "i2", "u4", "i4", "i8"])
def test_a_raster_holds_costs(tmp_path, kind):
    cells = np.array([[100, 9, 120], [3, 4, 5]], kind)
    for order, compression in product("<>", (None, "zlib")):
        tifffile.imwrite(tmp_path / "a.tif", cells, byteorder=order, compression=compression)
        assert read_grid(tmp_path / "a.tif").costs.tolist() == cells.tolist()
    tifffile.imwrite(tmp_path / "a.tif", cells, extratags=[(42113, "s", 0, "9", True)])
    assert read_grid(tmp_path / "a.tif", legend={4: 40}).costs.tolist() == [[100, X, 120], [3, 40, 5]]


def test_a_raster_or_a_picture(saved):
    Image.fromarray(np.array([[200, 90, 150]], np.uint8)).save("a.tif")
    with pytest.raises(FormatError, match="--layout costs"):
        read_grid("a.tif")
    assert read_grid("a.tif", layout="costs").costs.tolist() == [[200, 90, 150]]
    assert read_grid("a.tif", layout="picture").costs.tolist() == [[1, X, 1]]
    Image.fromarray(np.array([[65535, 0]], np.uint16)).save("a.tif")
    assert read_grid("a.tif").costs.tolist() == [[1, X]]
    Image.fromarray(np.array([[2.5, np.nan]], np.float32)).save("a.tif")
    assert read_grid("a.tif").costs.tolist() == [[2.5, X]]
    esri = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9999\n2.5 -9999\n3 4\n"
    assert read_grid(saved("a.asc", esri)).costs.tolist() == [[2.5, X], [3, 4]]


LEVELS = (
    "; Mine\n\n#####\n#@$.#\n#####\nTitle: one\n\nLevel 2\n  #####\n###-$.#\n#@--###\n#####\n\n6#|#@$-.#|6#\n"
)


@pytest.mark.parametrize("name", ["a.xsb", "a.txt"])
def test_sokoban(saved, rumbo, name):
    saved(name, LEVELS)
    assert "levels 1 to 3" in rumbo("solve", name).output
    assert rumbo("solve", name, "--set", "level=2", "--json").records[0]["actions"] == list("rruR")
    for words in (["sokoban", name], [name]):
        assert sorted((one["line"], one["cost"]) for one in rumbo("batch", *words).records) == [
            (3, 1),
            (9, 4),
            (14, 2),
        ]


def test_a_level_is_not_read_as_a_maze(saved):
    with pytest.raises(FormatError, match="a Sokoban level"):
        read_grid(saved("a.txt", LEVELS))


def test_a_tour_or_a_grid_in_a_workbook(saved, rumbo):
    for rows, options, cost in (
        ([["x", "y"], [0, 0], [3, 0], [3, 4]], "", 12),
        ([[0, 1, 9], [9, 0, 2], [3, 9, 0]], "--layout distances", 6),
        ([[1, 9], [2, 3.5]], "--start 0,0 --goal 1,1", 5.5),
    ):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save("a.xlsx")
        assert rumbo("solve", "a.xlsx", "--json", *options.split()).records[0]["cost"] == cost


def test_rush_hour(saved, rumbo):
    line = "02 " + "oooooo" * 2 + "AAooBo" + "ooooBo" + "oooooo" * 2 + " 17"
    saved("a.txt", line + "\n")
    for words in (
        ["solve", "a.txt", "--json"],
        ["solve", "rush-hour", "--start", line, "--json"],
        ["batch", "a.txt"],
    ):
        assert [record["cost"] for record in rumbo(*words).records] == [2]


def test_an_andor_graph_from_python(saved):
    path = saved(
        "a.toml",
        'start = "P"\nis_solved = ["B"]\n[options]\nP = [["split", 1, ["A"]]]\nA = [["do", 2, ["B"]]]',
    )
    assert (plan(read_andor(path)).cost, plan(read_andor(path, start="A")).cost) == (3, 2)


def test_a_batch_writes_csv_and_resumes_it(saved):
    def batch():
        command = [sys.executable, "-m", "rumbo", "batch", "a.csv", "q.txt", "-o", out.name, "--workers", "1"]
        return subprocess.run(command, capture_output=True, text=True)

    saved("a.csv", 'from,to,km\n=A1,"B, b",2.5\n')
    saved("q.txt", "=A1;B, b\nB, b;=A1\nnobody;=A1\n")
    out = saved("out.csv", "")
    assert batch().returncode == 2
    whole = out.read_text()
    out.write_text(whole[:-9])
    assert "resuming: 2 of 3" in batch().stderr
    rows = sorted(csv.DictReader(out.read_text().splitlines()), key=lambda row: row["line"])
    assert [(row["status"], row["cost"]) for row in rows] == [
        ("solved", "2.5"),
        ("unsolvable", ""),
        ("error", ""),
    ]
    assert rows[0]["path"] == "'=A1 -> B, b" and "--undirected" in rows[1]["notes"]
    # Release 0.1.0 wrote JSON whatever the name.
    out.write_text(json.dumps({"batch": rows[0]["batch"], "line": 1, "status": "solved"}) + "\n")
    assert "resuming: 1 of 3" in batch().stderr
    assert len(list(map(json.loads, out.read_text().splitlines()))) == 3
    out.write_text("my,own\ntable,here")
    assert "cannot be resumed" in batch().stderr and out.read_text() == "my,own\ntable,here"


def test_a_tour_is_shown_as_it_goes_and_printed_at_ctrl_c(saved, rumbo, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    draw = random.Random(0)
    saved("a.csv", "x,y\n" + "".join(f"{draw.random()},{draw.random()}\n" for _ in range(12)))
    monkeypatch.setattr(best_so_far, "_EVERY", 0)
    monkeypatch.setattr(progress.Watch, "__call__", interrupt)
    outcome = rumbo("solve", "a.csv", "--json")
    (record,) = outcome.records
    assert outcome.exit_code == 130 and "best so far" in outcome.stderr
    assert (record["reason"], len(record["path"])) == ("Ctrl-C", 13)
