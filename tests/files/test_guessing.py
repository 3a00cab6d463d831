"""A file is read as it was meant, or the user is asked. Nothing in it is dropped in silence."""

import math

import pytest

from rumbo import FormatError, search
from rumbo.spaces import Grid, read_graph, read_grid, read_tsp
from rumbo.spaces.graph.readers.table import edge_list

X = math.inf


@pytest.fixture(params=["plain", "scanned"])
def graph_of(request, saved, monkeypatch):
    """A large file must be judged as a small one is."""
    if request.param == "scanned":
        monkeypatch.setattr(edge_list, "COMPILED_BYTES", 0)
    return lambda text, **options: read_graph(saved("a.csv", text), **options)


def edges(graph):
    return " ".join(sorted(f"{tail}{head}{cost}" for tail, head, cost in graph.edges()))


@pytest.mark.parametrize("name", ["line", "count", "route", "color", "value", "departure_time", "speed_km_h"])
def test_numbers_that_are_not_named_like_a_cost_are_asked_about(graph_of, name):
    text = f"from,to,{name}\nA,B,9\nB,C,1\n"
    with pytest.raises(FormatError, match=f"--weight {name}.*--unweighted"):
        graph_of(text)
    assert (edges(graph_of(text, weight=name)), edges(graph_of(text, weight=False))) == ("AB9 BC1", "AB1 BC1")


@pytest.mark.parametrize("name", ["km", "travelTime", "Length (m)", "Entfernung", "durée", ""])
def test_the_column_that_is_named_like_a_cost_or_not_at_all(graph_of, name):
    assert edges(graph_of(f"from,to,{name}\nA,B,9\nB,C,1\n")) == "AB9 BC1"


def test_the_columns_that_are_passed_over_are_named(graph_of):
    graph = graph_of("from,to,line,via,minutes\nA,B,7,Z,9\n")
    assert edges(graph) == "AB9" and "columns 'line', 'via' not used" in graph.description


def test_a_drawing_has_no_costs_but_its_labels(saved):
    dot = "digraph { a -> b [color=1, fontcolor=2, penwidth=3%s]; b -> c [color=9%s] }"
    assert edges(read_graph(saved("a.dot", dot % ("", "")))) == "ab1 bc1"
    assert edges(read_graph(saved("a.dot", dot % (', label="2,5"', ", label=4")))) == "ab2.5 bc4.0"
    with pytest.raises(FormatError, match="'weight', 'label'"):
        read_graph(saved("a.dot", dot % (", label=2, weight=1", ", label=4, weight=9")))


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        ("oneway", ["no", "yes", "-1"], "AB1 BA1 BC2 DC3"),
        ("One-Way", ["", "TRUE", "1"], "AB1 BA1 BC2 CD3"),
        ("oneway", ["B", "F", "T"], "AB1 BA1 BC2 DC3"),
        ("bidirectional", ["1", "0", "0"], "AB1 BA1 BC2 CD3"),
        ("direction", ["both", "forward", "backward"], "AB1 BA1 BC2 DC3"),
        ("reverse_cost", ["7", "-1", "-1"], "AB1 BA7 BC2 CD3"),
    ],
)
def test_a_column_of_directions_is_followed(graph_of, column, values, expected):
    graph = graph_of("from,to,cost,{}\nA,B,1,{}\nB,C,2,{}\nC,D,3,{}\n".format(column, *values))
    assert edges(graph) == expected and not graph.direction_is_assumed


def test_a_direction_that_says_nothing_is_refused_unless_it_is_overridden(graph_of):
    text = "from,to,oneway\nA,B,yes\nB,C,reversible\n"
    with pytest.raises(FormatError, match="line 3: 'reversible'"):
        graph_of(text)
    assert graph_of(text, directed=False).edge_count == 2
    assert not graph_of("from,to,oneway\nA,B,no\n").directed
    assert edges(graph_of("from,to,oneway\nA,B,no\n", directed=True)) == "AB1 BA1"


def test_the_ends_need_not_stand_side_by_side(graph_of):
    assert edges(graph_of("A,5,B\nB,6,C\n")) == "AB5 BC6"
    with pytest.raises(FormatError, match="unlikely to be nodes"):
        graph_of("A,5.5\nB,6.5\n")


def test_a_third_column_of_nodes_is_asked_about(graph_of):
    for layout in (None, "edges"):
        with pytest.raises(FormatError, match="column 3 names nodes too"):
            graph_of("A knows B\nB knows C\nA likes C\n", layout=layout)
    assert edges(graph_of("A knows B\nB knows C\n", source=1, target=3)) == "AB1 BC1"
    assert edges(graph_of("from,to1,to2\nA,B,C\nB,D,\n")) == "AB1 AC1 BD1"


def test_a_first_line_that_counts(graph_of):
    assert edges(graph_of("3 2\n1 2 5\n2 3 6\n")) == edges(graph_of("3\n1 2 5\n2 3 6\n")) == "125 236"
    with pytest.raises(FormatError, match="--header or --no-header"):
        graph_of("3 2\n1 2\n2 3\n")
    assert [graph_of("3 2\n1 2\n2 3\n", header=header).edge_count for header in (True, False)] == [2, 3]


@pytest.mark.parametrize("text", ["V1,V2,V3\nA,B,5\n", "0,1,2\nA,B,5\n", ",0,1,2\n0,A,B,5\n", "A -> B: 5\n"])
def test_a_column_that_only_a_program_has_named_is_unnamed(graph_of, text):
    assert edges(graph_of(text)) == "AB5"


def test_a_first_column_that_numbers_the_edges(graph_of):
    text = "0 0 1 0.5\n1 0 2 1.5\n2 1 2 0.25\n3 2 3 1.0\n4 3 0 2.0\n"
    for weight in (None, 4):
        with pytest.raises(FormatError, match="--source 2 --target 3"):
            graph_of(text, weight=weight)
    assert edges(graph_of(text, source=2, target=3)) == "010.5 021.5 120.25 231.0 302.0"


def test_metis_is_not_taken_for_adjacency_lists(graph_of):
    with pytest.raises(FormatError, match="METIS"):
        graph_of("% a path\n4 3\n2\n1 3\n2 4\n3\n")


def test_numbers_for_directions_are_asked_about(graph_of):
    with pytest.raises(FormatError, match="Name it oneway"):
        graph_of("from,to,km,dir\nA,B,1,0\n")


def test_arrows_between_the_nodes(graph_of):
    assert edges(graph_of("A -> B 4\nB <-> C 5\nC <- D 6\n")) == "AB4 BC5 CB5 DC6"
    assert not graph_of("A -- B\nB -- C\n").directed


def test_whole_numbers_that_a_spreadsheet_wrote_as_floats(graph_of):
    assert edges(graph_of("from,to,km\n1,2.0,5\n2,3.0,5\n1,3.0,50\n")) == "125 1350 235"
    assert edges(graph_of("from;to\n1;2,0\n2;depot\n")) == "121 2depot1"
    versions = graph_of("from,to\n1.0,1.1\n1.1,1\n")
    assert list(versions) == ["1.0", "1.1", "1"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Aa,46.1,21.3\nBb,44.4,26.1\nAa,Bb,140\n", 3),
        ("Aa 46 21\nBb 44 26\n\nAa Bb 140\n", 4),
        ("1,4.5,2\n2,3.5,6\n1,2,140\n", 3),
        ("# nodes\n1 4 2\n2 3 6\n# edges\n1 2 140\n", 4),
        ("from,to\nA,B\nto,from\nC,B\n", 3),
        ("name,lat,lon\nAa,46.1,21.3\nfrom,to,km\nAa,Bb,140\n", 3),
        ("A,B,1\nB,C,2\nA,4.5,3\nB,4.1,2\n", 3),
        ("S A\nA G\n\nS 2\nA 1\nG 0\n", 4),
        ("1 Oslo\n2 Moss\n#\n1 2\n", 4),
    ],
)
def test_a_second_section_is_refused(graph_of, text, line):
    with pytest.raises(FormatError, match=f"line {line}: a second section"):
        graph_of(text)


def test_a_second_section_far_down(graph_of):
    with pytest.raises(FormatError, match="line 1501: a second section"):
        graph_of("".join(f"{at},{at}.5,3\n" for at in range(1500)) + "1,2,7\n")


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("A #b 1\n#b C 2\n", "#bC2 A#b1", ""),
        ("#a #b 1\n#b #c 2\n", "#a#b1 #b#c2", ""),
        ("A,# 1,1\n# 1,C,2\nC,D,3\n", "# 1C2 A# 11 CD3", ""),
        ("A,%b,1\n%b,C,2\n", "%bC2 A%b1", ""),
        ("A,B,1\n#A,C,2\nB,C,3\n", "AB1 BC3", "line 2 is skipped as a comment though"),
        ("A B 1\n# A C 2\nB C 3\n", "AB1 BC3", "line 2 is skipped as a comment though"),
        ("A B 1\n#A C 2\nB C 3\n", "AB1 BC3", "line 2 is skipped as a comment though"),
        ("A,B,1\n#later, perhaps, more\n# from A to C\n", "AB1", ""),
    ],
)
def test_a_line_that_starts_like_a_comment(graph_of, text, expected, note):
    graph = graph_of(text)
    assert edges(graph) == expected and note in graph.description
    assert ("comment" in graph.description) == bool(note)


def test_a_large_file_stays_with_the_scanner_despite_its_comments(saved, monkeypatch):
    monkeypatch.setattr(edge_list, "COMPILED_BYTES", 0)
    monkeypatch.setattr(edge_list, "_read_rows", None)
    text = "# Nodes: 4\r\n# FromNodeId\tToNodeId\r\nfar\tfrom\r\n# far\tto\r\nfrom\tto\r\nfrom\there\r\n"
    assert (
        "3 edges, directed, every edge costs 1, line 4 is skipped"
        in read_graph(saved("a.txt", text)).description
    )


def test_a_comment_or_an_edge_and_the_advice_for_each(graph_of):
    with pytest.raises(FormatError, match="line 2: this line may be a comment"):
        graph_of("A B 1\n#z B 2\n")
    assert edges(graph_of("A B 1\n# z B 2\n")) == "AB1"
    assert edges(graph_of('A B 1\n"#z" B 2\n')) == "#zB2 AB1"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("from,to,km\nA,B,1\nB,C,2\nTotal,,3\n", "line 4 is taken for a total"),
        ("from,to,km\nA,B,1\nB,C,2\n,,3\n", "line 4 is taken for a total"),
        ("from,to,length\n,,km\nA,B,1\nB,C,2\n", "line 2 is taken for units"),
        ("from;to;length\n[-];[-];[m]\nA;B;1\nB;C;2\n", "line 2 is taken for units"),
    ],
)
def test_totals_and_units(graph_of, text, note):
    graph = graph_of(text)
    assert edges(graph) == "AB1 BC2" and note in graph.description


@pytest.mark.parametrize("header", ["Von;Nach;Entfernung", "Ort;Nachbar;Weg"])
def test_a_unit_in_a_cell_is_blamed_and_not_the_header(graph_of, header):
    with pytest.raises(FormatError, match=r"line 2: .*'10 km'"):
        graph_of(f"{header}\nA;B;10 km\nB;C;10 km\n", weight=3)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("Source,Target\nAnn,Bob\nCy,Bob\n", "--undirected would find a path"),
        ("Source,Target\nAnn,Bob\nCy,Di\n", "no path even if every edge goes both ways"),
        ("Source,Target,Type\nAnn,Bob,Directed\nCy,Bob,Directed\n", None),
    ],
)
def test_no_path_in_a_file_that_does_not_state_its_direction(saved, rumbo, text, hint):
    path, pairs = saved("a.csv", text), saved("q.txt", "Ann Cy")
    for outcome in (rumbo("solve", path, "--start", "Ann", "--goal", "Cy"), rumbo("batch", path, pairs)):
        assert outcome.exit_code == 1 and "2 edges, directed" in outcome.output
        assert hint in outcome.output if hint else "both ways" not in outcome.output
        assert ("--undirected" in outcome.output) == ("--undirected" in (hint or ""))


def test_node_link_json_is_undirected_unless_it_says_otherwise(saved):
    path = saved("a.json", '{"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 1, "target": 2}]}')
    assert not read_graph(path).directed and read_graph(path, directed=True).directed


def test_a_first_row_with_a_long_name_is_no_title(saved):
    for read, text in (
        (read_tsp, "New York 1 2\nLima 3 4\nCali 5 5\n"),
        (read_graph, "New York Lima 2\nA B 4\nB C 1\n"),
    ):
        with pytest.raises(FormatError, match="expected"):
            read(saved("a.txt", text))
    assert read_tsp(saved("a.txt", "#A 0 0\nB 3 4\n")).cities == ["#A", "B"]


def test_bars_between_numbers_are_no_walls():
    assert Grid.from_text("1.5|2\n3|4").costs.tolist() == [[1.5, 2], [3, 4]]
    assert Grid.from_text("S|.\n..G").costs.tolist() == [[1, X, 1], [1, 1, 1]]


def test_the_numbers_that_pandas_writes_round_a_grid(saved):
    path = saved("a.csv", "0,1,2\n5,6,7\n")
    with pytest.raises(FormatError, match="--header or --no-header"):
        read_grid(path)
    assert read_grid(path, header=True).costs.tolist() == [[5, 6, 7]]
    assert read_grid(path, header=False).costs.tolist() == [[0, 1, 2], [5, 6, 7]]
    assert read_grid(saved("a.csv", ",0,1\n0,5,6\n1,7,8\n")).costs.tolist() == [[5, 6], [7, 8]]


@pytest.mark.parametrize(
    ("text", "wall", "costs"),
    [
        ("2010\n0013", 1, [[1, 1, X, 1], [1, 1, X, 1]]),
        ("5 0 1 0\n0 0 1 9", 1, [[1, 1, X, 1], [1, 1, X, 1]]),
        ("0,255\n0,0", 255, [[1, X], [1, 1]]),
        ("0,9,0\n0,1,9", 9, [[1, X, 1], [1, 1, X]]),
        ("1102\n1102", 0, [[1, 1, X, 2], [1, 1, X, 2]]),
    ],
)
def test_a_few_numbers_may_be_codes(text, wall, costs):
    with pytest.raises(FormatError, match="could be the wall"):
        Grid.from_text(text)
    assert Grid.from_text(text, legend={wall: X}).costs.tolist() == costs
    assert Grid.from_text(text, legend={0: 0}).costs.min() == 0


def test_water_is_crossed_from_water_only():
    grid = Grid.from_text("type octile\nheight 2\nwidth 3\nmap\n.W.\nWWW")
    assert search(grid.problem((1, 0), (1, 2))).cost == 2
    assert search(grid.problem((0, 0), (0, 2))).status == "unsolvable"


@pytest.mark.parametrize("text", ["0 0\n4 3\n4 0\n0 3\n", "1 0.5 0\n2 4 3\n3 4 0\n4 0 3\n"])
def test_rows_of_a_few_numbers_are_not_solved_until_the_user_says_what_they_are(rumbo, saved, text):
    asked = rumbo("solve", saved("a.txt", text))
    assert asked.exit_code == 2 and "--layout points" in asked.stderr and "ROW,COLUMN" in asked.stderr
    assert "4 cities" in rumbo("solve", "a.txt", "--layout", "points").output
    assert "--layout" not in rumbo("solve", saved("b.txt", "A B 1\n")).stderr
