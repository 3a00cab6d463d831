"""Tuple costs, budget= and pareto."""

import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import pytest

from rumbo import (
    Problem,
    ProblemError,
    best_paths,
    count_solutions,
    distances,
    longest_path,
    pareto,
    search,
    solutions,
)
from rumbo.spaces import Graph, read_graph
from tests.paths.questions.samples import counts, sample

CHEAPEST = [None, "ucs", "astar", "astar:0.5", "astar:3,anytime", "museum", "bnb:depth_first", "idastar", "focal:0",
            "smastar:100", "cabs", "bellman-ford", "bidirectional"]  # fmt: skip
OTHERS = ["bfs", "dfs", "greedy", "astar:2", "ids", "focal:0.5", "beam:100,by=f", "beam:100,by=g,layers"]


def unbeaten(costs):
    distinct = sorted(set(costs))
    return [
        a
        for a in distinct
        if not any(b != a and all(map(float.__le__, map(float, b), map(float, a))) for b in distinct)
    ]


def within(cost, budget):
    return all(bound is None or item <= bound for item, bound in zip(cost, budget, strict=True))


@pytest.mark.parametrize("strategy", CHEAPEST + OTHERS)
def test_every_strategy_agrees_with_brute_force(strategy):
    for seed in range(40):
        graph = sample(seed, width=2 + seed % 2)
        problem = graph.problem(heuristic=graph.heuristic(), reverse_edges=graph.reverse_edges())
        result, costs = search(problem, strategy, compile=False), graph.costs()
        assert bool(result) == bool(costs)
        if result:
            graph.check(result)
            assert result.bound <= costs[0] and result.optimal <= (result.cost == costs[0])
            assert result.optimal or strategy in OTHERS


@pytest.mark.parametrize("strategy", ["astar", "idastar", "focal:0.5", "bidirectional", "smastar:6"])
def test_machine_code_does_the_same(strategy):
    for seed in range(12):
        graph = sample(seed, width=2)
        query = graph.query()
        results = [
            search(query, "astar" if "focal" in strategy else strategy, compile=on) for on in (False, True)
        ]
        assert counts(results[0]) == counts(results[1]) and results[0].cost == results[1].cost


def turns_problem(size):
    def edges(state):
        x, y, heading = state
        for way, (dx, dy) in enumerate([(1, 0), (0, 1), (-1, 0), (0, -1)]):
            if 0 <= x + dx < size and 0 <= y + dy < size:
                wall = (x + dx) % 3 == 1 and (y + dy) % 4 == 2
                yield (x + dx, y + dy, way), math.inf if wall else (1, 0.5 * (way != heading))

    return Problem(
        start=(0, 0, 0),
        is_goal=lambda state: state[:2] == (size - 1, size - 1),
        edges=edges,
        heuristic=lambda state: (2 * size - 2 - state[0] - state[1], 0),
    )


@pytest.mark.parametrize("strategy", ["astar", "astar:2", "focal:0.1", "bnb:depth_first"])
def test_functions_that_give_tuples_compile(strategy):
    slow, fast = (search(turns_problem(6), strategy, compile=on) for on in (False, True))
    assert fast.stats.compiled and counts(slow) == counts(fast)
    assert repr(fast.cost) == repr(slow.cost) and (fast.cost == (10, 0.5) or not fast.optimal)


def test_mappings_of_tuples_compile():
    graph = sample(3, width=2)
    problem = graph.problem(heuristic=graph.heuristic())
    assert search(problem, compile=True).cost == search(problem, compile=False).cost == graph.costs()[0]


def test_the_look_at_the_first_cost_goes_unnoticed():
    calls = [0]

    def edges(n):
        calls[0] += 1
        return [(n + 1, (1, 2))]

    result = search(Problem(start=0, goal=50, edges=edges), compile=True)
    assert (result.cost, calls[0]) == ((50, 100), 50)


def test_many_answers(never_woven):
    for seed in range(40):
        graph = sample(seed, width=2)
        problem, costs = graph.problem(), graph.costs()
        assert [result.cost for result in solutions(problem)] == costs
        assert best_paths(problem).count == (costs.count(costs[0]) if costs else 0)
        expected = {end: found[0] for end in graph.edges if (found := graph.costs(goals=[end]))}
        reached = dict(distances(problem))
        assert reached == expected and {type(cost) for cost in reached.values()} == {tuple}


@pytest.mark.parametrize(
    "strategy", [None, "ucs", "idastar", "bnb:depth_first", "smastar:100", "cabs", "bfs", "dfs"]
)
def test_budget(strategy, never_woven):
    for seed in range(60):
        graph = sample(seed, width=2 + seed % 2)
        budget = [(None, 1), (6, 1.25, None), (7, 2), (None, 5, 1.5), (4, None), (None, None, None)][seed % 6]
        costs = [cost for cost in graph.costs() if within(cost, budget)]
        for problem in (graph.problem(heuristic=graph.heuristic()), graph.query()):
            result = search(problem, strategy, budget=budget, compile=False)
            assert bool(result) == bool(costs)
            if result:
                graph.check(result)
                assert within(result.cost, budget)
                assert (result.cost == costs[0] and result.optimal) or strategy in ("bfs", "dfs")
            elif graph.costs():
                assert (result.status, result.reason) == ("limit", "budget")


def test_budget_with_many_answers(never_woven):
    for seed in range(30):
        graph, budget = sample(seed, width=2), (None, 2)
        costs = [cost for cost in graph.costs() if within(cost, budget)]
        assert [result.cost for result in solutions(graph.problem(), budget=budget)] == costs
        assert count_solutions(graph.problem(), budget=budget) == len(costs)
        assert best_paths(graph.problem(), budget=budget).count == (costs.count(costs[0]) if costs else 0)
        found = {end: [c for c in graph.costs(goals=[end]) if within(c, budget)] for end in graph.edges}
        assert dict(distances(graph.problem(), budget=budget)) == {end: c[0] for end, c in found.items() if c}


@pytest.mark.parametrize("width", [1, 2, 3])
def test_pareto(width):
    for seed in range(60):
        graph = sample(seed, width, costs=range(12), most=9)
        problems = graph.problem(), graph.problem(heuristic=graph.heuristic()), graph.query()
        for problem in problems:
            results = list(pareto(problem, compile=problem is problems[2] and seed < 15 and width > 1))
            assert [result.cost for result in results] == unbeaten(graph.costs())
            for result in results:
                graph.check(result)
                assert result.optimal


def test_bounds_that_cover_only_a_part_of_a_large_graph():
    rng, cells = random.Random(1), [(x, y) for x in range(70) for y in range(70)]
    sides = [(a, b) for a in cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if max(b) < 70]
    graph = Graph.from_edges([(a, b, (rng.randint(1, 9), rng.random())) for a, b in sides], directed=False)
    query = graph.problem((30, 30), (37, 36))
    unbounded = Problem(start=query.start, goal=(37, 36), edges=graph.neighbours)
    front = [result.cost for result in pareto(unbounded, compile=False)]
    assert [result.cost for result in pareto(query)] == front and len(front) > 5
    assert [search(query, budget=(None, cost[1])).cost for cost in front[::3]] == front[::3]


def test_pareto_is_lazy_and_reports_a_limit():
    endless = Problem(
        start=0, is_goal=lambda n: n < 0, edges=lambda n: [(n + 1, (1, 0)), (-1, (0, 1 / (n + 1)))]
    )
    front = pareto(endless)
    assert [next(front).cost for _ in range(3)] == [(0, 1), (1, 1 / 2), (2, 1 / 3)]
    *found, last = pareto(endless, max_expansions=5)
    assert all(found) and (last.status, last.reason) == ("limit", "max_expansions")


def test_an_item_that_overestimates_is_noticed():
    edges = {"S": [("A", (1, 0)), ("G", (9, 5))], "A": [("G", (1, 9)), ("G", (20, 1))]}
    problem = Problem(start="S", goal="G", edges=edges, heuristic={"A": (1, 9)})
    assert search(problem).optimal
    result = search(problem, budget=(None, 5))
    assert not result.optimal and result.overestimate.state == "A"


@pytest.mark.parametrize("compile", [False, True])
@pytest.mark.parametrize("late", [(1, 2, 3), 4, (1, -2), (1, math.nan)])
def test_a_cost_of_another_form_names_the_state(late, compile):
    problem = Problem(start=70, goal=99, edges=lambda n: [(n + 1, (1, 2) if n != 77 else late)])
    with pytest.raises(ProblemError, match="from 77 to 78"):
        search(problem, compile=compile)


def test_other_mistakes():
    def steps(cost, **parts):
        return Problem(start=70, goal=99, edges=lambda n: [(n + 1, cost(n))], **parts)

    pairs = steps(lambda n: (1, 2))
    with pytest.raises(ProblemError, match=r"from 77 to 78 is \(1, 2\)"):
        search(steps(lambda n: 1 if n < 77 else (1, 2)))
    with pytest.raises(ProblemError, match="heuristic of 70"):
        search(pairs.replace(heuristic=lambda n: 3))
    for compile in (False, True):
        with pytest.raises(ProblemError, match="annealing needs a number"):
            search(pairs.replace(heuristic=lambda n: (99 - n, 0)), "anneal", compile=compile)
    with pytest.raises(ProblemError, match="'B' to 'C'"):
        Problem(start="A", edges={"A": {"B": (1, 2)}, "B": {"C": 3}})
    with pytest.raises(ProblemError, match="'B' to 'C'"):
        Graph.from_edges([("A", "B", (1, 2)), ("B", "C", 3)])
    for options in ({"max_cost": 5}, {"budget": 5}, {"budget": (1, 2, 3)}, {"budget": (None, -1)}):
        with pytest.raises(ProblemError, match="budget"):
            search(pairs, **options)
    with pytest.raises(ProblemError, match="budget"):
        search(steps(lambda n: 1), budget=(None, 5))
    for strategy in ("bidirectional", "bellman-ford", "astar:reopen=false"):
        with pytest.raises(ProblemError, match="budget"):
            search(sample(1, 2).query(), strategy, budget=(None, 5))


def test_a_start_that_is_a_goal_costs_a_tuple():
    problem = Problem(start=0, goal=0, edges=lambda n: [(1, (1, 2))])
    assert search(problem).cost == next(pareto(problem)).cost == longest_path(problem).cost == (0, 0)
    assert search(Problem(start=0, goal=0, edges=lambda n: [(1, 1 / n)])).cost == 0


def test_items_keep_their_types():
    cost = (1, Fraction(1, 3), Decimal("0.1"))
    result = search(Problem(start=0, goal=3, edges=lambda n: [(n + 1, cost)]), trace=True)
    assert result.cost == (3, 1, Decimal("0.3")) and list(map(type, result.cost)) == list(map(type, cost))
    assert pickle.loads(pickle.dumps(result)).trace[-1].node.g == result.cost


def test_several_weights_of_a_file(tmp_path):
    (tmp_path / "roads.csv").write_text("from,to,toll,minutes\nA,B,8,30\nA,B,0,50.5\nB,C,1,5\n")
    graph = read_graph(tmp_path / "roads.csv", directed=False, weight=["minutes", "toll"])
    graph = pickle.loads(pickle.dumps(graph.prepare()))
    assert [result.cost for result in pareto(graph.problem("C", "A"))] == [(35, 9), (55.5, 1)]
    assert graph.costs([("A", "C")]) == [(35, 9)] and graph.neighbours("C") == [("B", (5, 1))]
    assert search(graph.problem("A", "C", hide_nodes=["B"]), budget=(None, 5)).status == "unsolvable"
