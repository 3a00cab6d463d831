import math
from dataclasses import replace

import pytest

from rumbo import plan
from rumbo.andor import Planner
from rumbo.andor.loops import slack

OPTIMAL = ["ucs", "astar", "bnb", "bnb:depth_first", "idastar", "museum"]
COMPLETE = ["dfs", "bfs", "ids", "greedy", "dfs:ordered"]


def assert_cheapest(oracle, case, result):
    oracle.check(case, result)
    if case.costs[0] == math.inf:
        assert (result.status, result.labels[0]) == ("unsolvable", "N")
    else:
        assert result.cost == pytest.approx(case.costs[0])
        assert result.optimal and result.bound == result.cost


def test_aostar_equals_the_fixed_point(oracle, combine):
    for seed in range(600):
        case = oracle.case(seed, combine)
        assert_cheapest(oracle, case, plan(case.problem))


def test_aostar_equals_the_fixed_point_while_it_expands_ahead(oracle, combine, monkeypatch, never_woven):
    # Woven code would hold these constants, and is kept for other tests.
    monkeypatch.setattr(slack, "_GRACE", 0)
    monkeypatch.setattr(slack, "_WINDOW", 2)
    for seed in range(80):
        case = oracle.case(seed, combine, size=150)
        assert_cheapest(oracle, case, plan(case.problem, compile=False))


@pytest.mark.parametrize("strategy", OPTIMAL)
def test_optimal_path_strategies(oracle, combine, strategy):
    for seed in range(150):
        case = oracle.case(seed, combine, size=6)
        assert_cheapest(oracle, case, plan(case.problem, strategy))


@pytest.mark.parametrize("strategy", [*COMPLETE, "beam:2", "hill"])
def test_other_strategies_give_valid_plans(oracle, combine, strategy):
    for seed in range(400 if strategy == "dfs" else 150):
        case = oracle.case(seed, combine, size=None if strategy == "dfs" else 6)
        result = plan(case.problem.replace(heuristic=case.problem.heuristic or {}), strategy)
        oracle.check(case, result)
        if strategy in COMPLETE or result.status != "gave_up":
            assert result.status == ("unsolvable" if case.costs[0] == math.inf else "solved")
        if result.optimal:
            assert result.cost == pytest.approx(case.costs[0])


@pytest.mark.parametrize("strategy", ["aostar", "dfs", "ucs"])
def test_max_depth_hides_no_plan_within_it(oracle, combine, strategy):
    for seed in range(150):
        case, depth = oracle.case(seed, combine, size=6), seed % 5
        best = oracle.cheapest(case.options, case.solved, combine, depth)[0]
        result = plan(case.problem, strategy, max_depth=depth)
        height = oracle.check(case, result)
        assert bool(result) == (best < math.inf)
        if result:
            assert height <= depth
            assert strategy == "dfs" or result.cost == pytest.approx(best)
        elif case.costs[0] < math.inf:
            assert (result.status, result.reason) == ("limit", "max_depth")


@pytest.mark.parametrize("strategy", ["aostar", "dfs", "bfs"])
def test_max_cost_hides_no_plan_within_it(oracle, combine, strategy):
    for seed in range(150):
        case, most = oracle.case(seed, combine, size=6), seed % 5 + 0.05
        result = plan(case.problem, strategy, max_cost=most)
        oracle.check(case, result)
        assert bool(result) == (case.costs[0] <= most)
        if result:
            assert result.cost <= most
        elif case.costs[0] < math.inf:
            assert (result.status, result.reason) == ("limit", "max_cost")


@pytest.mark.parametrize("strategy", ["aostar", "dfs", "astar"])
def test_a_search_resumed_after_each_expansion_is_the_same(oracle, combine, strategy):
    for seed in range(100):
        case = oracle.case(seed, combine, size=7)
        whole, planner = plan(case.problem, strategy), Planner(case.problem, strategy)
        while (result := planner.run(max_expansions=1)).status == "limit":
            oracle.check(case, result)
            assert result.bound <= case.costs[0] + 1e-9
        assert (str(result.tree), result.stats.expanded) == (str(whole.tree), whole.stats.expanded)


@pytest.mark.parametrize(
    ("strategy", "combine", "kinds", "options"),
    [
        ("aostar", "sum", "qq", {}),
        ("aostar", "max", "dd", {}),
        ("dfs", "sum", "qq", {"max_depth": 4}),
        ("astar", "sum", "qq", {}),
    ],
)
def test_compiling_changes_nothing(oracle, strategy, combine, kinds, options):
    from rumbo.andor.sources.table_source import Tables

    tried = 0
    for seed in range(300):
        case = oracle.case(seed, combine, size=400 if strategy == "aostar" and seed % 20 < 2 else 8)
        tables = Tables(case.problem)
        # Each kind of number is compiled separately, which takes seconds.
        if case.problem.heuristic and tables.costs.typecode + tables.estimates.typecode == kinds:
            slow, fast = (plan(case.problem, strategy, compile=flag, **options) for flag in (False, True))
            assert fast.stats.compiled
            assert replace(fast.stats, seconds=0, compiled=False) == replace(slow.stats, seconds=0)
            assert {**fast.to_dict(), "stats": 0} == {**slow.to_dict(), "stats": 0}
            tried += 1
    assert tried > 15


@pytest.mark.parametrize("strategy", ["aostar", "astar", "ucs"])
def test_a_table_that_overestimates_is_found_out(oracle, combine, strategy):
    for seed in range(300):
        case = oracle.case(seed, combine, size=6)
        table = dict(case.problem.heuristic or {})
        table[seed % 6] = table.get(seed % 6, 0) + [1, 5, math.inf][seed // 6 % 3]
        wrong = {node for node in table.keys() - case.solved if table[node] > case.costs[node] + 1e-9}
        result = plan(case.problem.replace(heuristic=table), strategy)
        assert not result.trusts_heuristic
        assert not result.optimal or result.cost == pytest.approx(case.costs[0])
        assert result.status != "unsolvable" or case.costs[0] == math.inf
        assert all(mark == "S" or case.costs[node] == math.inf for node, mark in result.labels.items())
        if result.overestimate is None:
            assert not wrong or strategy == "ucs"
        else:
            assert result.overestimate.state in wrong and not result.optimal
            assert result.overestimate.cost == pytest.approx(case.costs[result.overestimate.state])
