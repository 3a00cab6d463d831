import csv
import io
import json
import sys

import pytest

from rumbo import AStar, Problem, ProblemError, RumboError, search
from rumbo.analysis import compare, starts_at_depth
from rumbo.analysis.comparing import effective_branching
from rumbo.examples import towns
from rumbo.spaces import sliding_tiles


def test_figures_are_those_of_search():
    for run in compare(towns.problem):
        result = search(towns.problem, run.strategy)
        assert (run.cost, run.generated, run.peak_agenda) == (
            result.cost,
            result.stats.generated,
            result.stats.peak_agenda,
        )
        assert run.optimal is (run.cost == 13)


def test_a_cheaper_path_refutes_a_claim():
    problem = Problem(start="S", goal="G", edges={"S": {"G": 5, "A": 1}, "A": {"G": 1}}, heuristic={"A": 9})
    assert [(run.cost, run.optimal) for run in compare(problem, [AStar(), "ucs"])] == [(5, False), (2, True)]
    assert compare(problem, "dfs")[0].optimal is None


@pytest.mark.parametrize(
    ("nodes", "depth", "slide"), [(6, 2, 1.79), (13, 4, 1.48), (112, 4, 2.94), (10, 2, 2.54)]
)
def test_effective_branching(nodes, depth, slide):
    b = effective_branching(nodes - 1, depth)
    assert sum(b**level for level in range(depth + 1)) == pytest.approx(nodes)
    assert b == pytest.approx(slide, abs=0.02)


def test_dominance_is_inclusion_of_the_states_expanded():
    names = ["bfs", "dfs", "ucs", "astar", "ids", "hill:by=g"]
    traces = {name: search(towns.problem, name, trace=True).trace for name in names}
    expanded = {name: {step.node.state for step in trace} - {"M"} for name, trace in traces.items()}
    expected = {(a, b) for a in names for b in names if a != b and expanded[a] <= expanded[b]}
    assert set(compare(towns.problem, names).dominance) == expected
    assert ("astar", "ucs") in expected and ("astar", "hill:by=g") not in expected


def test_the_order_and_the_band_of_slide_75():
    boards = starts_at_depth(sliding_tiles(range(9)), [4, 8, 12], count=10)
    assert all(search(board).cost == depth for depth, group in boards.items() for board in group)
    contest = compare(
        boards,
        ["ids prune=none", "astar"],
        ["misplaced", "manhattan"],
        rising=True,
        max_expansions=20_000,
        compile=False,
    )
    slide = {"4": (112, 13, 12), "8": (6384, 39, 25), "12": (None, 227, 73)}
    for depth, printed in slide.items():
        means = [contest.mean("generated", one, depth) for one in contest.contenders]
        assert all(mean is row or 0.5 < mean / row < 2 for mean, row in zip(means, printed, strict=True))
    assert len(contest.of(contest.contenders[0], "12")) == 1
    assert "dash" in str(contest.summary())


def test_a_limit_or_a_refusal_costs_no_other_run():
    endless = Problem(start=0, goal=2, successors=lambda n: [2 * n + 1, 2 * n + 2])
    contest = compare(endless, ["dfs", "greedy", ("bfs", {"max_depth": 5})], max_expansions=100)
    assert [run.status for run in contest] == ["limit", "refused", "solved"]
    assert "the problem has none" in str(contest) and contest.dominance == []


def test_users_text_stays_text(tmp_path):
    names = ["=1+1", "<script>$\\frac$"]
    contest = compare(dict.fromkeys(names, towns.problem), "astar", {"_@h": towns.STRAIGHT_TO_M})
    assert next(csv.DictReader(io.StringIO(format(contest, "csv"))))["problem"] == "'=1+1"
    assert "<script>" not in contest._repr_html_()
    assert json.loads(json.dumps(contest.to_dict()))["runs"][0]["problem"] == "=1+1"
    chart = contest.plot(tmp_path / "runs.svg")
    assert [text.get_text() for text in chart.axes[0].get_legend().get_texts()] == ["astar (_@h)"]
    assert (tmp_path / "runs.svg").read_text().startswith("<?xml")


def test_bars_for_one_problem(monkeypatch):
    contest = compare(towns.problem, ["bfs", "astar"])
    assert [bar.get_width() for bar in contest.plot().axes[0].patches] == [17, 10]
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(RumboError, match=r"`plots` extra"):
        contest.plot()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([],), "no problems"),
        ((7,), "needs a Problem"),
        ((towns.problem, ["astr"]), "did you mean astar"),
        ((towns.problem, ["bfs", "bfs"]), "twice"),
        ((towns.problem, ["bfs prun=none"]), "did you mean prune"),
        ((towns.problem, "astar", {"A": 3}), "list of heuristics"),
        ((towns.problem, "astar", ["manhattan"]), "no heuristics by name"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(ProblemError, match=words):
        compare(*arguments)
