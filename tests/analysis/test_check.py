import math
import random
from dataclasses import dataclass

import networkx as nx
import pytest

from rumbo import Problem, ProblemError, freeze
from rumbo.analysis import check
from rumbo.examples import towns
from rumbo.spaces import Graph, Grid, sliding_tiles


def field(width, height, heuristic=None, **parts):
    def around(cell):
        x, y = cell
        near = (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
        return [(a, b) for a, b in near if 0 <= a < width and 0 <= b < height]

    ends = {"start": (0, 0), "goal": (width - 1, height - 1)}
    return Problem(**ends, successors=around, heuristic=heuristic, **parts)


def test_one_overestimate_among_100_000_states():
    problem = field(400, 250, lambda cell: 648 - sum(cell) + (cell == (123, 201)))
    report = check(problem)
    assert (report.states, report.whole, report.faults) == (100_000, True, ["admissible", "consistent"])
    example = report.admissible.counterexample
    assert (example["state"], example["h"], example["cost"]) == ((123, 201), 325, 324)
    assert len(example["path"]) == 325 and example["path"][-1] == (399, 249)


@pytest.mark.parametrize("seed", range(60))
def test_verdicts_agree_with_networkx(seed):
    chance = random.Random(seed)
    graph = nx.gnp_random_graph(7, 0.35, seed, directed=True)
    for a, b in graph.edges:
        graph[a][b]["weight"] = chance.randint(0, 6)
    true = nx.single_source_dijkstra_path_length(graph.reverse(), 6)
    h = {n: max(0, true.get(n, math.inf) + chance.choice([0, 0, 0, 0, 0, -3, 1])) for n in graph}
    edges = {a: {b: graph[a][b]["weight"] for b in graph[a]} for a in graph}
    report = check(Problem(start=0, goal=6, edges=edges, heuristic=h))
    reached = {0} | nx.descendants(graph, 0)
    assert report.states == len(reached)
    assert report.admissible.holds == all(h[n] <= true.get(n, math.inf) for n in reached)
    assert report.consistent.holds == all(
        h[a] <= cost + h[b] for a in reached for b, cost in edges[a].items()
    )
    assert report.zero_at_goal.holds == (6 not in reached or h[6] == 0)


def test_the_smallest_counterexample_is_given():
    report = check(field(9, 9, lambda cell: 2 * (16 - sum(cell))))
    assert report.admissible.counterexample["cost"] == 1
    assert report.consistent.counterexample["state"] == (0, 0)


def test_rounding_is_no_fault():
    edges = {0: {1: 0.1}, 1: {2: 0.7}}
    assert check(Problem(start=0, goal=2, edges=edges, heuristic={0: 0.8, 1: 0.7}))


def test_a_space_too_large_is_sampled_near_its_goal_too():
    problem = Problem(start=0, goal=10**9, successors=lambda n: [n - 1, n + 1])
    honest = check(problem, lambda n: abs(n - 10**9), max_states=1000)
    assert honest and not honest.whole and honest.admissible.verdict == "yes, sampled"
    bold = check(problem, lambda n: 5 * (n == 10**9 - 3), max_states=1000)
    assert bold.admissible.proven and bold.admissible.counterexample["cost"] == 3
    assert check(problem.replace(is_goal=lambda n: False), abs, max_states=50).admissible.holds is None


def test_dominance():
    report = check(sliding_tiles([[1, 2, 5], [3, 4, 0]]), "manhattan", against="misplaced")
    assert report and report.states == 360
    assert report.dominates.verdict == "yes, proven" and report.dominated.holds is False
    assert check(towns.problem, against={"I": 12}).dominates.counterexample == {
        "state": "I",
        "h": 11,
        "other": 12,
    }


@pytest.mark.parametrize(
    ("back", "words"),
    [
        ({"B": {"A": 1}}, "from B to C at cost 2 is missing"),
        ({"B": {"A": 1}, "C": {"B": 2, "A": 9}}, "from A to C at cost 9 is given backwards, but not"),
        ({"B": {"A": 4}, "C": {"B": 2}}, "from A to B at cost 4"),
    ],
)
def test_reverse_edges(back, words):
    report = check(Problem(start="A", goal="C", edges={"A": {"B": 1}, "B": {"C": 2}}, reverse_edges=back))
    assert report.faults == ["reverse_edges"] and words in report.reverse_edges.detail


def test_built_in_spaces_pass():
    graph = Graph.from_edges([("a", "b", 1.5), ("b", "c", 2), ("c", "a", 1)])
    assert check(graph.problem("a", "c")).reverse_edges.proven
    report = check(Grid(costs=[[1, 2, 3], [4, math.inf, 1]], diagonal=True).problem((0, 0), (1, 2)))
    assert report and report.admissible.proven and report.states == 5


def shallow_copy(rows):
    copy = list(rows)
    copy[0][0] += 1
    return [copy]


def changes_and_restores(rows):
    rows[0][0] += 1
    yield rows
    rows[0][0] -= 1


@pytest.mark.parametrize("moves", [shallow_copy, changes_and_restores])
def test_a_function_that_changes_its_argument(moves):
    start = [[0]]
    report = check(Problem(start=start, goal=[[3]], successors=moves, key=freeze))
    assert report.faults == ["pure"] and report.pure.counterexample["function"] == "successors"
    assert start == [[0]]


def test_a_heuristic_that_changes_an_object():
    @dataclass
    class Pile:
        cards: list

    problem = Problem(start=Pile([2, 1]), is_goal=bool, successors=lambda _: [], key=freeze)
    assert check(problem, lambda pile: len(pile.cards) * 0).pure
    assert check(problem, lambda pile: pile.cards.sort() or 0).faults == ["pure"]


def test_a_function_that_answers_differently():
    report = check(field(3, 3, lambda _: random.random()))
    assert report.faults == ["repeatable"] and report.admissible.holds is None
    with pytest.raises(ProblemError, match="NaN"):
        check(field(3, 3, lambda _: float("nan")))


def test_an_approximate_heuristic_is_told_but_not_blamed():
    report = check(field(3, 3, lambda _: 9, approximate=True))
    assert report and report.admissible.holds is False
