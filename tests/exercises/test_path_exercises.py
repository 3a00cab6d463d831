"""Exercises in paths, against a student who has only the exercise's own file and its rules."""

import networkx as nx
import pytest

from rumbo import Problem, ProblemError, search
from rumbo.examples import jugs, romania, tiles, towns
from rumbo.exercises import exercise, exercises
from rumbo.exercises.dice import Dice
from rumbo.exercises.paths.random_maps import random_map
from rumbo.spaces import read_graph
from tests.exercises.student import read, solve

STRATEGIES = [
    "bfs", "dfs", "dfs:ordered", "ucs", "greedy", "astar", "astar:2", "astar:2,anytime", "beam:2", "beam:2,layers",
    "hill", "hill:by=g", "museum", "bnb", "bnb:depth_first",
    "ids", "idastar", "focal:0.5", "smastar:5", "bidirectional", "bellman-ford", "astar:reopen=no",
]  # fmt: skip


def column(sheet, header):
    at = next(at for at, name in enumerate(sheet.steps.headers) if name.startswith(header))
    return [row[at] for row in sheet.steps.rows]


def assert_key_is_right(sheet, strategy, **options):
    assert column(sheet, "node") == [path[-1] for path in solve(sheet, strategy, **options)]


def cost_found(sheet, strategy):
    return nx.path_weight(read(sheet)[0], solve(sheet, strategy)[-1], "weight")


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_key_is_what_the_rules_give(strategy):
    for seed, size in enumerate([6, 8, 11]):
        sheet = exercise(strategy, seed=seed, size=size)
        assert len(read(sheet)[0]) == size
        assert_key_is_right(sheet, strategy)
    for problem in (towns.problem, romania.problem):
        assert_key_is_right(exercise(strategy, problem), strategy)


@pytest.mark.parametrize(("strategy", "seed"), [("smastar:5", 26), ("bidirectional", 78)])
def test_the_rules_hold_late_in_a_long_search(strategy, seed):
    """On these maps SMA* rebuilds its heaps before a tie, and one side's first node is one that was replaced."""
    problem = random_map(Dice(str(seed)), 6 + seed % 10, inconsistent=False).problem()
    assert_key_is_right(exercise(strategy, problem), strategy)


@pytest.mark.parametrize("strategy", ["ucs", "greedy", "astar", "beam:2"])
def test_the_rules_settle_every_tie(strategy):
    """On a teacher's grid with equal costs, most choices are ties."""
    grid = nx.relabel_nodes(nx.grid_2d_graph(3, 3), lambda cell: "ABCDEFGHI"[3 * cell[0] + cell[1]])
    edges = {state: dict.fromkeys(sorted(grid[state]), 1) for state in grid}
    problem = Problem(
        start="A",
        goal="I",
        edges=edges,
        heuristic=dict(zip("ABCDEFGHI", [2, 2, 1, 2, 1, 1, 1, 1, 0], strict=True)),
    )
    for prune in ("paths", "cycles"):
        for ties in (None, "newest", "oldest"):
            sheet = exercise(strategy, problem, prune=prune, ties=ties)
            assert_key_is_right(sheet, strategy, prune=prune, ties=ties)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_own_file_solves_to_the_key_and_sets_the_same_exercise(strategy, tmp_path):
    sheet = exercise(strategy, seed=3)
    (tmp_path / "own.toml").write_text(sheet.source)
    problem = read_graph(tmp_path / "own.toml").problem("S", "G")
    result = search(problem, strategy, trace=True)
    assert [step.node.state for step in result.trace] == column(sheet, "node")
    assert sheet.answers == {"Path": " → ".join(result.path), "Cost": str(result.cost)}
    assert 4 <= len(sheet.steps.rows) <= 26
    again = exercise(strategy, problem)
    assert (again.steps, again.rules) == (sheet.steps, sheet.rules)


@pytest.mark.parametrize("inconsistent", [False, True])
def test_a_star_is_worth_doing(inconsistent):
    for seed in range(6):
        sheet = exercise("astar", seed=seed, inconsistent=inconsistent)
        graph, h, start, goal = read(sheet)
        distances = nx.single_source_dijkstra_path_length(graph, goal)
        assert all(h[state] <= distances[state] for state in graph)
        assert any(abs(h[a] - h[b]) > cost for a, b, cost in graph.edges(data="weight")) == inconsistent
        assert cost_found(sheet, "astar") == distances[start] < cost_found(sheet, "greedy")
        taken = column(sheet, "node")
        assert (len(set(taken)) < len(taken)) == inconsistent
        assert_key_is_right(sheet, "astar")


def test_romania_is_the_books():
    result = search(romania.problem, "astar", trace=True)
    assert [step.node.g + step.node.h for step in result.trace] == [366, 393, 413, 415, 417, 418]
    assert search(romania.problem, "greedy").path == ["Arad", "Sibiu", "Fagaras", "Bucharest"]
    roads = [(a, b, km) for a, heads in romania.ROADS.items() for b, km in heads.items()]
    assert (len(romania.ROADS), len(roads)) == (20, 46)
    assert all(romania.ROADS[b][a] == km for a, b, km in roads)


def test_decimals_tie_as_on_paper():
    edges = {"S": {"A": 0.1, "B": 0.3}, "A": {"C": 0.2}, "B": {"G": 1}, "C": {"G": 2}}
    sheet = exercise("ucs", Problem(start="S", goal="G", edges=edges))
    assert column(sheet, "agenda")[2] == ["C 0.3", "B 0.3"]


def test_successors_in_another_order_are_listed(tmp_path):
    edges = {
        "S": [("Z", 1), ("A", 1), ("A", 4)],
        "Z": [("G", 9), ("Z", 2)],
        "A": [("G", 1)],
        "far": [("S", 1)],
    }
    sheet = exercise("dfs", Problem(start="S", goal="G", edges=edges))
    assert sheet.facts.rows[0] == ["S", ["Z (1)", "A (1)", "A (4)"]]
    assert sheet.answers == {"Path": "S → Z → G", "Cost": "10"}
    assert sheet.remarks == ["The cheapest path is S → A → G, which costs 2."]
    assert "far" in read(sheet)[0]


def test_a_problem_of_functions_is_written_out():
    assert exercise("bfs", jugs.problem).answers["Cost"] == "6"


def test_each_student_has_other_costs_on_the_teachers_map():
    sheets = exercises("astar", towns.problem, students=5)
    assert len({sheet.source for sheet in sheets}) == 5
    for sheet in sheets:
        graph, _, _, _ = read(sheet)
        assert {a: set(graph[a]) for a in graph} == {a: set(heads) for a, heads in towns.ROADS.items()}
        assert all(graph[a][b]["weight"] >= towns.ROADS[a][b] for a, b in graph.edges)
        assert_key_is_right(sheet, "astar")


@pytest.mark.parametrize(
    ("strategy", "problem", "options", "why"),
    [
        ("anneal", None, {}, "goes by chance"),
        ("astar", None, {"size": 4}, "from 5 to 24 states"),
        ("bfs", None, {"inconsistent": True}, "uses no heuristic"),
        ("astar", None, {"prune": "all"}, "prune must be"),
        ("astar", towns.problem, {"size": 9}, "not to your own problem"),
        ("astar", towns.build(goal="C"), {}, "needs estimates"),
        ("astar", tiles.problem, {}, "at most 50 states"),
        ("dfs", towns.problem, {"prune": "none"}, "at most 200 steps"),
        ("alphabeta", towns.problem, {}, "written-out tree"),
        ("aostar", towns.problem, {}, "needs an AND/OR problem"),
        ("minimax", None, {"ties": "oldest"}, "apply to searches for a path"),
    ],
)
def test_refusals(strategy, problem, options, why):
    with pytest.raises(ProblemError, match=why):
        exercise(strategy, problem, **options)
