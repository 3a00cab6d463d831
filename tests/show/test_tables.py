import csv
import io
import random
import re
import subprocess
import sys
from decimal import Decimal
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from rumbo import FormatError, Problem, ProblemError, Search, best_move, plan, search
from rumbo.examples import robot, towns
from rumbo.games import game_tree
from rumbo.show import Table, escape, save
from rumbo.show.timeline import Timeline

BEAM = "(I0) (A3 D4) (D4 B7) (E6 B7) (B7 F10) (F10 C11) (C11 M13) (M13)"
A_STAR = "(I11) (D12.9 A13.4) (E12.9 A13.4 A19.4) (F13 A13.4 B17.7 A19.4) (M13 A13.4 B17.7 A19.4)"


class Cells(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.rows, self.inside = set(), [], False
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.inside = tag in ("td", "th")
        if tag == "tr":
            self.rows.append([])
        if self.inside:
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        self.inside = False

    def handle_data(self, data):
        if self.inside:
            self.rows[-1][-1] += data


def rows_of(thing):
    return list(csv.reader(io.StringIO(format(thing, "csv"))))


@pytest.mark.parametrize(
    ("strategy", "prune", "agendas"),
    [
        ("dfs", "cycles", "(I) (A D) (B D D) (C E D D) (E D D) (D F D D) (F D D) (M D D)"),
        ("beam:2,by=g", "cycles", BEAM),
        ("ucs", "paths", BEAM),
        ("astar", "cycles", A_STAR),
    ],
)  # fmt: skip
def test_compact_form_is_the_slides(lecture, strategy, prune, agendas):
    assert format(lecture(strategy, prune=prune).trace, "compact") == agendas


def test_compact_form_keeps_a_name_apart_from_its_value():
    trace = search(robot.problem, "ucs", trace=True).trace
    assert format(trace, "compact").startswith("(f103:0) (l2p3:4 fe:8 f109:12)")


def test_table_has_the_agenda_and_what_was_added_and_dropped(lecture):
    rows = rows_of(lecture("astar").trace)
    assert rows[0] == ["step", "node", "agenda: g+h=f", "added", "dropped"]
    assert rows[2] == ["2", "D", "D 4+8.9=12.9, A 3+10.4=13.4", "A, E", "I (cycle)"]
    assert rows_of(lecture("beam:2,by=g").trace)[2][-1] == "I (cycle), D (beam)"


def test_table_has_a_value_that_is_not_g_h_or_f(lecture):
    assert rows_of(lecture("astar:weight=2").trace)[1][2] == "I 0+11=11 [22]"


def test_table_has_the_bound_of_each_round(lecture):
    bounds = [row[1] for row in rows_of(lecture("idastar").trace)]
    assert list(dict.fromkeys(bounds)) == ["bound", "11", "12.9", "13"]


def test_decimal_costs_beside_float_estimates():
    problem = Problem(
        start="a", goal="c", edges={"a": {"b": Decimal("1.5")}}, heuristic={"a": 1.0, "b": 0.25}
    )
    assert rows_of(search(problem, "greedy", trace=True).trace)[2][2] == "b 0.25"


def test_table_has_the_number_that_orders_the_agenda(lecture):
    rows = rows_of(lecture("greedy").trace)
    assert (rows[0][2], rows[2][2]) == ("agenda: h", "D 8.9, A 10.4")


@pytest.mark.parametrize(
    "strategy",
    ["bfs", "dfs", "dfs:ordered=True", "ucs", "greedy", "astar", "astar:weight=2", "beam:3",
     "beam:3,layers=True", "ids", "idastar", "focal:0.5", "bnb:depth_first=True", "smastar:8",
     "bidirectional"],
)  # fmt: skip
def test_agendas_worked_out_in_one_pass_are_those_of_the_steps(strategy):
    for seed in range(8):
        draw = random.Random(seed)
        edges = {a: {b: draw.randint(1, 6) for b in draw.sample(range(12), 3)} for a in range(12)}
        back = {b: {a: edges[a][b] for a in edges if b in edges[a]} for b in edges}
        estimates = {a: draw.randint(0, 4) for a in range(11)}
        problem = Problem(starts=[0, 1], goal=11, edges=edges, reverse_edges=back, heuristic=estimates)
        trace = search(problem, strategy, trace=True, max_expansions=200).trace
        expected = [(step.agenda[:4], len(step.agenda[4:])) for step in trace]
        assert list(Timeline(trace).agendas(4)) == expected


def test_a_long_agenda_is_cut_and_says_so():
    problem = Problem(start=0, goal=1, successors={0: range(1, 1001)})
    trace = search(problem, "bfs", trace=True).trace
    assert "… 980 more" in str(trace)
    assert format(trace, "compact").endswith(" 100 … 900 more)")
    assert max(map(len, str(trace).splitlines())) <= 100


def test_a_trace_does_not_grow_when_its_search_goes_on(lecture):
    going = Search(lecture("ucs").problem, "ucs", trace=True)
    early = going.run(max_expansions=2).trace
    going.run()
    assert format(early, "compact") == "(I0) (A3 D4) (D4 B7)"


def test_awkward_names_stay_text_in_the_terminal(awkward, awkward_names):
    for form in ("table", "compact"):
        text = format(awkward.trace, form)
        assert all(name in text for name in awkward_names)
        assert not set(text) & set("\a\x1b\u202e")


def test_wide_letters_line_up():
    lines = str(Table(["a", "b"], [["日本", "x"], ["é", "y"]])).splitlines()
    assert {cell_len(line) for line in lines} == {7}


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_awkward_names_stay_text_in_markup(awkward, awkward_names, form):
    markup = format(awkward.trace, form)
    cells = Cells(MarkdownIt("commonmark").enable("table").render(markup) if form == "markdown" else markup)
    assert [row[1] for row in cells.rows[1:]] == awkward_names
    assert cells.tags <= {"div", "table", "thead", "tbody", "tr", "th", "td"}


def test_awkward_names_are_no_formulas_in_csv(awkward, awkward_names):
    rows = rows_of(awkward.trace)
    assert [row[1].removeprefix("'") for row in rows[1:]] == awkward_names
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    written = list(map(escape.spreadsheet, ["-3.5", "-1+1", " =A1", "@x", "\t=1"]))
    assert written == ["-3.5", "'-1+1", "' =A1", "'@x", "\\t=1"]


def test_awkward_names_stay_text_in_latex(awkward):
    text = format(awkward.trace, "latex")
    for piece in (
        r"50\%\_x",
        "{[}red{]}",
        r"\textless{}/script\textgreater{}",
        r"\textbackslash{}N",
        r"\$x\$",
    ):
        assert piece in text
    rows = [line for line in text.splitlines() if "&" in line]
    assert {len(re.findall(r"(?<!\\)&", row)) for row in rows} == {4}


def test_table_of_a_result(lecture):
    assert [row[1] for row in rows_of(lecture("astar"))] == ["state", *"IDEFM"]
    assert "gave up" in format(lecture("hill:by=g"), "markdown")


def test_table_of_a_game_search():
    result = best_move(game_tree([[6, 8], [4, 9, 7]]), "alphabeta", trace=True)
    assert rows_of(result.trace)[5] == ["5", "b", "MIN", "[6, ∞]", "≤ 4", "b, c"]
    assert rows_of(result)[1] == ["a", "6", "a, a"]


def test_table_of_a_plan(trip):
    assert rows_of(plan(trip))[1] == [
        "1",
        "trip",
        "S",
        "drive (1) → car & money, train (2) → ticket & station",
    ]


def test_an_unknown_form_lists_the_known(lecture):
    with pytest.raises(ProblemError, match=r"'markdwon'.*markdown.*compact"):
        format(lecture("bfs").trace, "markdwon")


def test_a_notebook_gets_the_beginning_of_a_long_trace():
    trace = search(Problem(start=0, goal=499, successors=lambda n: [n + 1]), trace=True).trace
    assert "… and 400 more steps" in trace._repr_html_()


def test_a_table_loads_nothing_heavy():
    code = """
import sys, rumbo
from rumbo.examples import towns
str(rumbo.search(towns.problem, trace=True).trace)
assert not {"numpy", "pygraphviz", "PIL", "rich"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_saving_a_table_as_a_picture_says_how_to_get_one(lecture, tmp_path):
    with pytest.raises(FormatError, match="--trace-format latex"):
        save(lecture("astar"), tmp_path / "handout.tex")


def test_a_latex_table_of_long_names_fits_the_line():
    towns = ["Cádiz", "Sevilla", "Málaga", "San Roque del Mar", "Córdoba"]
    edges = {town: dict.fromkeys(towns, 125) for town in towns}
    problem = Problem(start="San Roque del Mar", goal="Córdoba", edges=edges)
    columns = format(search(problem, "ucs", trace=True).trace, "latex").splitlines()[0]
    shares = list(map(float, re.findall(r"p\{([\d.]+)\\linewidth", columns)))
    assert len(shares) == 4 and sum(shares) < 0.77  # the rest is for the step and the gaps


def test_names_inside_a_tuple_are_as_typed():
    start = ("São\xa0Paulo", "👩\u200d🚀", "\\xa0", "\x1b\u202e")
    trace = search(Problem(start=start, goal=start, successors={}), trace=True).trace
    assert "('São\xa0Paulo', '👩\u200d🚀', '\\\\xa0', '\\x1b\\u202e')" in str(trace)


def test_an_agenda_of_both_ends_says_which_side():
    trace = search(towns.problem, "bidirectional", trace=True, max_expansions=1).trace
    assert "I 0, M 0 (from goal)" in str(trace)
