"""Every strategy against brute force, on seeded random graphs."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

import rumbo
from rumbo.engine.engine import Engine
from tests.paths.graphs import bounds, sample
from tests.paths.sample_space import SampleProblem

CHEAPEST = [None, "ucs", "astar", "astar:0.5", "astar:3,anytime", "museum", "bnb", "bnb:g", "bnb:depth_first",
            "bnb:g,depth_first", "idastar", "focal:0", "smastar:100", "bidirectional"]  # fmt: skip
COMPLETE = [
    "bfs",
    "dfs",
    "dfs:ordered",
    "greedy",
    "astar:2",
    "focal:0.5",
    "ids",
    rumbo.BestFirst(lambda n: -n.depth),
]
HASTY = ["beam:1", "beam:2,g", "beam:2,f,layers", "hill", "hill:f", "smastar:3", "climb:2,2,3", "anneal:20"]
PRUNINGS = [None, "paths", "cycles"]
SEEDS = range(250)


@pytest.mark.parametrize("prune", PRUNINGS)
@pytest.mark.parametrize("strategy", CHEAPEST + COMPLETE + HASTY, ids=str)
def test_what_a_result_claims_is_true(strategy, prune, never_woven):
    # Each way of pruning gets other graphs, so a strategy meets 450 in all.
    first = 150 * PRUNINGS.index(prune)
    for seed in range(first, first + 150):
        graph, within = sample(seed, floats=seed % 5 == 0), bounds(seed)
        ties = [None, "newest", "oldest"][seed % 3]
        result = rumbo.search(graph.problem, strategy, prune=prune, ties=ties, **within)
        lowest = graph.lowest(**within)
        assert result.bound <= lowest, seed
        if result:
            graph.check(result)
            assert within["max_depth"] is None or len(result.actions) <= within["max_depth"], seed
            assert within["max_cost"] is None or result.cost <= within["max_cost"], seed
            assert result.cost == lowest or not result.optimal, seed
            assert result.optimal or strategy not in CHEAPEST, seed
        else:
            assert lowest == math.inf or (strategy in HASTY and result.status == "gave_up"), seed
            assert graph.lowest() == math.inf or result.status != "unsolvable", seed
            if strategy not in HASTY and within == {"max_depth": None, "max_cost": None}:
                assert result.status == "unsolvable", seed


@pytest.mark.parametrize("strategy", ["astar:1.5", "focal:0.5"])
def test_bounded_strategies_stay_within_their_factor(strategy):
    for graph in map(sample, SEEDS):
        if result := rumbo.search(graph.problem, strategy):
            assert result.cost <= 1.5 * result.bound <= 1.5 * graph.lowest()


@pytest.mark.parametrize("strategy", ["bfs", "ids"])
def test_fewest_steps(strategy):
    for graph in map(sample, SEEDS):
        if result := rumbo.search(graph.problem, strategy):
            assert len(result.path) == min(len(states) for _, states, _ in graph.paths())


@given(st.integers(0, 10**6), st.integers(1, 6))
@settings(max_examples=400)
def test_smastar_finds_the_best_path_that_fits(seed, room):
    graph = sample(seed)
    result = rumbo.search(graph.problem, rumbo.SMAStar(room))
    assert (result.cost if result else math.inf) == graph.lowest(max_depth=room - 1)
    assert result.stats.peak_agenda <= room


def listed(results):
    return [(result.cost, tuple(result.path), tuple(result.actions)) for result in results]


@pytest.mark.parametrize(
    "strategy", [None, "ucs", "astar", "idastar", "bfs", "dfs", "ids", "museum", "greedy"]
)
def test_solutions_gives_each_path_once(strategy):
    for seed in SEEDS:
        graph, within = sample(seed, floats=seed % 5 == 0), bounds(seed)
        results = list(rumbo.solutions(graph.problem, strategy, **within))
        assert sorted(listed(results)) == graph.paths(**within), seed
        assert all(result.cost == graph.lowest(**within) for result in results if result.optimal), seed
        if strategy in (None, "ucs", "astar", "idastar"):
            assert [result.cost for result in results] == [cost for cost, _, _ in graph.paths(**within)], seed
            assert not results or results[0].optimal, seed


@pytest.mark.parametrize("strategy", ["bnb:depth_first", "astar:4,anytime"])
def test_anytime_strategies_improve_to_the_best(strategy):
    for graph in map(sample, SEEDS):
        costs = [result.cost for result in rumbo.solutions(graph.problem, strategy)]
        assert costs == sorted(set(costs), reverse=True)
        assert min(costs, default=math.inf) == graph.lowest()


def test_best_paths_with_their_count_and_states():
    for seed in range(500):
        graph, within = sample(seed), bounds(seed) if seed % 2 else {}
        expected = [path for path in graph.paths(**within) if path[0] == graph.lowest(**within)]
        best = rumbo.best_paths(graph.problem, **within)
        assert sorted(listed(best)) == expected, seed
        assert best.count == len(expected), seed
        assert best.states == {state for _, states, _ in expected for state in states}, seed


def test_distances_whole_and_resumed():
    for seed in SEEDS:
        graph, within = sample(seed), bounds(seed)
        costs = {state: replace(graph, goals=[state]).lowest(**within) for state in graph.edges}
        expected = {state: cost for state, cost in costs.items() if cost < math.inf}
        found = rumbo.distances(graph.problem, max_expansions=1, **within)
        while found.reason == "max_expansions":
            assert found.items() <= expected.items(), seed
            found.run()
        assert dict(found) == expected, seed
        assert all(found.path(state)[-1] == state and found.path(state)[0] in graph.starts for state in found)


def counts(result):
    return replace(result.stats, seconds=0, compiled=False)


def outcome(result):
    closest = result.closest and result.closest.path
    return result.status, result.path, result.actions, result.cost, result.bound, counts(result), closest


@pytest.mark.parametrize("strategy", CHEAPEST + COMPLETE + HASTY, ids=str)
def test_tracing_stepping_and_resuming_change_nothing(strategy, never_woven):
    for seed in range(60):
        problem, within = sample(seed).problem, bounds(seed)
        expected = outcome(rumbo.search(problem, strategy, **within))
        traced = rumbo.search(problem, strategy, trace=True, **within)
        assert outcome(traced) == expected, seed
        assert len(traced.trace) == traced.stats.tested, seed
        assert all(step.agenda[0] is step.node for step in traced.trace), seed
        stepped = rumbo.Search(problem, strategy, **within)
        while (result := stepped.step()) is None:
            pass
        assert outcome(result) == expected, seed
        resumed, runs = rumbo.Search(problem, strategy, **within), 1
        while (result := resumed.run(max_expansions=1)).reason == "max_expansions":
            assert result.stats.expanded == runs, seed
            runs += 1
        assert outcome(result) == expected, seed


@pytest.mark.parametrize("strategy", CHEAPEST + COMPLETE + HASTY, ids=str)
def test_weaving_changes_neither_answer_nor_trace(strategy, monkeypatch):
    def run(seed):
        within = {"max_depth": 3, "max_cost": 9} if seed % 2 else {}
        result = rumbo.search(sample(seed).problem, strategy, trace=seed % 2 == 0, compile=False, **within)
        return outcome(result), str(result.trace)

    monkeypatch.setattr(Engine, "sliced", lambda engine, advance: advance)
    expected = list(map(run, range(60)))
    monkeypatch.setattr(Engine, "sliced", Engine.weave)
    assert list(map(run, range(60))) == expected


@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        ("bfs", {}),
        ("dfs:ordered", {"prune": "cycles"}),
        ("astar", {}),
        ("astar", {"max_depth": 3, "max_cost": 9, "ties": "newest"}),
        ("astar:3,anytime", {}),
        ("beam:2,g", {}),
        ("beam:2,f,layers", {"prune": "cycles"}),
        ("focal:0.5", {}),
        ("idastar", {"max_cost": 9}),
        ("ids", {"prune": "paths"}),
        ("bnb:depth_first", {"max_depth": 3}),
        ("smastar:4", {}),
        ("bidirectional", {}),
        ("anneal:50", {}),
    ],
)
def test_compiling_changes_nothing(strategy, options):
    for seed in range(50):
        problem = SampleProblem(sample(seed))
        compiled = rumbo.search(problem, strategy, compile=True, **options)
        assert compiled.stats.compiled
        assert outcome(compiled) == outcome(rumbo.search(problem, strategy, compile=False, **options)), seed
        assert (
            outcome(compiled)[:4] == outcome(rumbo.search(problem.graph.problem, strategy, **options))[:4]
        ), seed
