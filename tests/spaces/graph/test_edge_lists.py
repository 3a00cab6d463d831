import gzip
import random

import pytest
from hypothesis import given, settings, strategies as st

from rumbo import FormatError
from rumbo.files.tables import read_table
from rumbo.files.text import read_bytes
from rumbo.spaces import read_graph
from rumbo.spaces.graph.lookup import node_from_text
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.readers.table import edge_list, large

TRIANGLE = [("A", "B", 1), ("A", "C", 5), ("B", "C", 2)]


@pytest.mark.parametrize(
    "text",
    [
        "A,B,1\nA,C,5\nB,C,2",
        "A B 1\nA\tC   5\n  B C 2 \n",
        "source,target,weight\nA,B,1\nA,C,5\nB,C,2\n",
        "\ufeffFrom;To;Km\r\nA;B;1\r\n;;\r\n\r\nA;C;5\r\nB;C;2\r\n",
        "from\tto\tcost\rA\tB\t1\rA\tC\t5\rB\tC\t2\r",
        'from | to | cost\n"A" | "B" | "1"\nA | C | 5\nB | C | 2\n',
        "# Directed graph\n# FromNodeId\tToNodeId\tcost\nA\tB\t1\nA\tC\t5\n% more\nB\tC\t2\n",
        "Roads of the county, 2024\n\nfrom,to,km\nA,B,1\nA,C,5\nB,C,2\n",
        "Roads,,\n,,\ntown,neighbour,km\nA,B,1\nA,C,5\nB,C,2\n",
        "Roads of the county\nfrom to km\nA B 1\nA C 5\nB C 2\n",
        "Towns,,Values\nfrom,to,km\nA,B,1\nA,C,5\nB,C,2\n",
        "A\t\tB\t1\nA\tC 5\nB\tC\t2\n",
        "sep=;\nfrom;to;km\nA;B;1\nA;C;5\nB;C;2\n",
        "weight,target,source\n1,B,A\n5,C,A\n2,C,B\n",
        ",source,target,length\n0,A,B,1\n1,A,C,5\n2,B,C,2\n",
        "id,node1,node2,length\n1,A,B,1\n2,A,C,5\n3,B,C,2\n",
        "from_stop_id,to_stop_id,line,time,\nA,B,red,1,\nA,C,red,5,\nB,C,blue,2\n",
        "source,target,capacity,weight\nA,B,9,1\nA,C,9,5\nB,C,9,2\n",
        "red,north,A,B,1\nred,north,A,C,5\nblue,south,B,C,2\n",
        "A B {'weight': 1}\nA C {'weight': 5, 'kind': 'a b'}\nB C {'weight': 2}\n",
        "A,B,1\nA,C,5\nC,A,inf\nB,C,2\n",
        "A B 1 # the bridge\nA C 5\nB C 2\t#\n",
        "A B {'weight': 1} # the bridge\nA C {'weight': 5, 'colour': '#fff'}\nB C {'weight': 2}\n",
    ],
)
def test_every_layout_gives_the_same_edges(saved, text):
    graph = read_graph(saved("roads.csv", text))
    assert list(graph.edges()) == TRIANGLE
    assert {type(cost) for *_, cost in graph.edges()} == {int}
    assert graph.directed


def test_gzip(saved):
    assert list(read_graph(saved("ROADS.TXT.gz", "A B 1\nA C 5\nB C 2")).edges()) == TRIANGLE


def test_names_stay_as_written(saved):
    graph = read_graph(saved("a.csv", '007,7,1\n7,NA,1\nNA,"Paris, TX",1\n#tag,7.0,1\nalmacén,null,1\n'))
    assert list(graph.nodes) == ["007", "7", "NA", "Paris, TX", "#tag", "7.0", "almacén", "null"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("u v\nv w\n", 2),
        ("u,v\n1,2\n", 1),
        ("start,end\nstart,A\nA,end\n", 3),
        ("a,b\nb,c\n", 2),
        ("source,target\na,b\n", 1),
        ("id_1,id_2\n0,1\n1,2\n", 2),
        ("u,v,3\nv,w,4\n", 2),
        ("idle,start,go\nstart,end,run\nend,idle,stop\n", 3),
        ("u,v,length\nu,w,1\n", 1),
    ],
)
def test_a_first_edge_is_not_taken_for_a_header(saved, text, count):
    assert read_graph(saved("a.csv", text)).edge_count == count


def test_names_that_look_alike_are_noted(saved):
    assert (
        "'Oslo' and 'OSLO' are different" in read_graph(saved("a.csv", "Oslo,Moss\nOSLO,Ski\n")).description
    )


def test_a_stray_full_stop_is_noted(saved):
    assert "'Oslo' and 'Oslo.' are" in read_graph(saved("a.csv", "Oslo,Moss\nOslo.,Ski\n")).description


def test_a_remark_does_not_begin_between_quotes(saved):
    assert list(read_graph(saved("a.txt", '"gate # 1" #2 3 # remark\n')).edges()) == [("gate # 1", "#2", 3)]


def test_several_possible_costs_need_a_choice(saved):
    path = saved("a.csv", "from,to,km,minutes\nA,B,3,40\n")
    with pytest.raises(FormatError, match=r"'km', 'minutes'.*--weight"):
        read_graph(path)
    for weight, cost in (("km", 3), ("Minutes", 40), (4, 40), ("3", 3), (False, 1)):
        assert list(read_graph(path, weight=weight).edges()) == [("A", "B", cost)]
    assert list(read_graph(path, weight="km", source="to", target=1).edges()) == [("B", "A", 3)]
    with pytest.raises(FormatError, match=r"no column 'miles'.*'km'"):
        read_graph(path, weight="miles")


def test_decimal_commas(saved):
    assert [cost for *_, cost in read_graph(saved("a.csv", "A;B;1,5\nB;C;2\nC;D;0,125")).edges()] == [
        1.5,
        2,
        0.125,
    ]


def test_gephi_says_which_edges_go_both_ways(saved):
    assert not read_graph(saved("a.csv", "Source,Target,Type\nA,B,Undirected\n")).directed
    mixed = read_graph(saved("a.csv", "Source,Target,Type,Weight\nA,B,Undirected,2\nB,C,Directed,3\n"))
    assert sorted(mixed.edges()) == [("A", "B", 2), ("B", "A", 2), ("B", "C", 3)]


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("from,to,cost\nA,B,1\n\nB,C,-2\n", 4, "negative"),
        ("A,B,1\nB,C,nan\n", 2, "NaN"),
        ("A;B;900\nB;C;1.400\n", 2, "'1.400' may mark decimals or thousands"),
        ("A,B,1\nB,C,far\nC,D,1\n", 2, "'far', which is not a number"),
        ("A,B,far\nB,C,1\nC,D,1\n", 1, "'far', which is not a number"),
        ("A,B,1 km\nB,C,2 km\n", 1, "'1 km', which is not a number"),
        ("from,to,cost\nA,B,1\nB,C,\n", 3, "no cost"),
        ("A,B,1\nB,C,1\nC,D", 3, "expected 3 columns"),
        ("A B\nB C 4\n", 2, "expected 2 columns"),
        ("from,to,cost\nA,B,1,5\n", 2, "expected 3 columns"),
        ("A,B,1\n,C,1\n", 2, "lacks its source"),
        ('A,B,1\nB,"C,1\nC,D,1\n', 2, "quote"),
        ("A;B;1,250\nB;C;3\n", 1, "decimals or thousands"),
        ("A\nB\n", 1, "one column"),
        pytest.param("A,B\n" + "A," * 60_000, 2, "the limit", id="long line"),
        (b"A,B,1\nB,C\xe9,1\n", 2, "UTF-8"),
        ("A,B,1".encode("utf-16"), 1, "UTF-8"),
        ("\n\n", None, "no edges"),
    ],
)
def test_faults_name_the_file_and_line(saved, content, line, message):
    path = saved("bad.csv", content)
    with pytest.raises(FormatError, match=message) as caught:
        read_graph(path)
    assert (caught.value.file, caught.value.line) == (str(path), line)


def test_unreadable_and_oversized_files(saved, tmp_path):
    with pytest.raises(FormatError, match="cannot read"):
        read_graph(tmp_path / "absent.csv")
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(b"A,B,1\n" * 1000)[:-12])
    with pytest.raises(FormatError, match="cut short"):
        read_graph(tmp_path / "cut.csv.gz")
    for name in ("big.csv", "big.csv.gz"):
        with pytest.raises(FormatError, match="more than 1,000 bytes"):
            read_bytes(saved(name, "A,B,1\n" * 1000), limit=1000)


def both_ways(path):
    """What the plain reader makes of the file, and what comes of trying the compiled scanner first."""
    outcomes = []
    for threshold in (1 << 30, 0):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(edge_list, "COMPILED_BYTES", threshold)
            try:
                graph = read_graph(path)
                numbers = [graph.nodes.number(node) for node in graph.nodes]
                outcomes.append((repr(list(graph.edges())), list(graph.nodes), numbers))
            except FormatError as error:
                outcomes.append(str(error))
    return outcomes


def test_a_no_break_space_in_the_margin_is_no_part_of_a_name(saved, monkeypatch):
    monkeypatch.setattr(edge_list, "COMPILED_BYTES", 0)
    assert list(read_graph(saved("a.txt", "A B 1\n\xa0A C 5\nB C 2\n")).edges()) == TRIANGLE


def test_the_scanner_reads_every_float_exactly(saved):
    draw = random.Random(1)
    names = [str(draw.randrange(10 ** draw.randrange(1, 19))) + "é" * (n % 2) for n in range(3000)]
    spellings = ("{!r}", "{:.17f}", "{:.3f}", "{:.0f}", "{:e}", "{:.14f}")
    costs = [
        draw.choice(spellings).format(draw.random() * 10 ** draw.randrange(-6, 18)) for _ in range(20_000)
    ]
    costs += [
        "9007199254740993",
        "4503599627370497.5",
        "0.99999999999999995",
        "1.0000000000000001",
        "5.",
        ".5",
    ]
    path = saved("a.csv", "".join(f"{draw.choice(names)},{draw.choice(names)},{cost}\r\n" for cost in costs))
    table = read_table(path)
    scanned = large.scan_table(table, edge_list.find_layout(table, Options()))
    assert list(scanned.costs) == list(map(float, costs))
    assert scanned.names.number("absent") == scanned.names.number(7) == -1
    plain, compiled = both_ways(path)
    assert plain == compiled


NAMES = st.sampled_from(
    ["A", "7", "007", "a b", '"a,b"', '" q "', '"x""y"', 'x"y', "#t", "# t", "%", " A ", "", "é"]
)
COSTS = st.sampled_from(
    ["1", "2.5", " 3 ", '"4"', "1e3", "+2", "-1", "inf", "", ".", "x", "1,5", "99999999999999999999"]
)


@settings(max_examples=200)
@given(
    st.sampled_from([",", ";", "\t", " ", ", "]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n"]),
    st.lists(st.tuples(NAMES, NAMES, COSTS), max_size=2),
)
def test_the_scanner_agrees_with_the_plain_reader(tmp_path_factory, separator, ending, rows):
    path = tmp_path_factory.getbasetemp() / "agree.csv"
    rows = [("from", "to", "cost"), ("A", "B", "1"), ("B", "C", "1"), *rows]
    path.write_bytes(ending.join(map(separator.join, rows)).encode())
    plain, compiled = both_ways(path)
    assert plain == compiled


def test_a_typed_name_finds_the_same_accent_in_another_form(saved):
    graph = read_graph(saved("a.csv", "Ski,A\u030as\n"))
    assert node_from_text("\u00c5s", graph.nodes, {}) == "A\u030as"


def test_costs_that_begin_far_down_their_column_are_not_passed_over(saved):
    rows = "from,to,km\n" + "".join(f"n{at},n{at + 1},\n" for at in range(1200))
    assert "every edge costs 1" in read_graph(saved("empty.csv", rows)).description
    with pytest.raises(FormatError, match=r"line 2.*has no cost"):
        read_graph(saved("late.csv", rows + "n0,n1200,5000\n"))
