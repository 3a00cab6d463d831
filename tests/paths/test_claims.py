"""`optimal`, `bound` and "unsolvable" against brute force, for every strategy with every option.

The tests take a seeded part of the product. For all of it, run `python -m tests.paths.test_claims`, with
the argument `compiled` for the other engine.
"""

import math
import random
import sys
from functools import cache
from itertools import islice, product

import pytest

import rumbo
from tests.paths.graphs import sample
from tests.paths.sample_space import SampleProblem

STRATEGIES = [
    None, "bfs", "dfs", "dfs:ordered", "ucs", "greedy", "astar", "astar:0", "astar:0.5", "astar:2",
    "astar:anytime", "astar:3,anytime", "focal:0", "focal:0.5", "beam:2", "beam:2,g", "beam:2,f,layers", "hill:f",
    "museum", "bnb:depth_first", "bnb:g,depth_first", "ids", "idastar", "smastar:3", "smastar:100",
    "bidirectional", "climb:2,2,3", "anneal:20",
]  # fmt: skip
CHOICES = {
    "prune": ["paths", "cycles", "none"],
    "ties": [None, "newest", "oldest"],
    "goal_test": ["taken", "generated"],
    "max_depth": [False, True],  # whether there is one; each graph draws its own
    "max_cost": [False, True],
}
COMBINATIONS = [dict(zip(CHOICES, values, strict=True)) for values in product(*CHOICES.values())]
REFUSALS = ("finds no further solutions", "for every solution", "gives one path", "at its first solution")
LIMITS = (0, 1, 1, 1, 2, 3, 8, 60)  # expansions for each run; without pruning, a search may never end


@cache
def graph_of(seed, compiled):
    graph = sample(seed, floats=seed % 5 == 0 and not compiled)
    return graph, SampleProblem(graph) if compiled else graph.problem


def results_of(problem, strategy, options, rng):
    """The results of a search that is stopped and resumed, and then those of a listing."""
    try:
        search = rumbo.Search(problem, strategy, **options)
        for limit in LIMITS:
            yield (result := search.run(max_expansions=limit))
            if result.reason != "max_expansions":
                break
        yield from islice(rumbo.solutions(problem, strategy, max_expansions=rng.choice(LIMITS), **options), 6)
    except rumbo.ProblemError as error:
        if not any(words in str(error) for words in REFUSALS):
            raise


def check_claims(strategy, combination, seeds, compiled=False):
    """Returns how many results it checked."""
    checked = 0
    for seed in seeds:
        (graph, problem), rng = graph_of(seed, compiled), random.Random(seed)
        within = {
            "max_depth": rng.choice([0, 1, 2, 3]) if combination["max_depth"] else None,
            "max_cost": rng.choice([0, 3, 6, 11]) if combination["max_cost"] else None,
        }
        lowest, options = graph.lowest(**within), {**combination, **within, "compile": compiled}
        for result in results_of(problem, strategy, options, rng):
            case = seed, strategy, options, result
            assert result.overestimate is None, case
            assert result.bound <= lowest, case
            assert not result.optimal or result.cost == lowest, case
            assert result.status != "unsolvable" or graph.lowest() == math.inf, case
            if result:
                graph.check(result)
                assert within["max_depth"] is None or len(result.actions) <= within["max_depth"], case
                assert within["max_cost"] is None or result.cost <= within["max_cost"], case
            elif result.status == "limit" and result.reason != "max_expansions":
                assert lowest == math.inf, case
            checked += 1
    return checked


@pytest.mark.parametrize("strategy", STRATEGIES, ids=str)
def test_every_combination_of_options(strategy, never_woven):
    rng = random.Random(str(strategy))
    assert sum(check_claims(strategy, each, [rng.randrange(400)]) for each in COMBINATIONS) > 30


@pytest.mark.parametrize(
    ("strategy", "prune"), [("astar:2", "cycles"), ("astar:0.5", "none"), ("astar:3,anytime", "cycles")]
)
@pytest.mark.parametrize("compiled", [False, True])
def test_weighted_search_without_a_table_of_states(strategy, prune, compiled):
    assert check_claims(strategy, {**COMBINATIONS[0], "prune": prune}, range(150), compiled) > 150


@pytest.mark.parametrize("prune", ["cycles", "none"])
def test_a_weighted_search_counts_the_nodes_that_still_wait(prune):
    problem = rumbo.Problem(
        start="S", goal="G", edges={"S": {"G": 5, "A": 1}, "A": {"G": 3}}, heuristic={"A": 3}
    )
    for result in rumbo.search(problem, "astar:2", prune=prune), next(rumbo.solutions(problem, "astar:2")):
        assert (result.cost, result.optimal, result.bound) == (5, False, 4)


if __name__ == "__main__":
    compiled = sys.argv[1:] == ["compiled"]
    for strategy in STRATEGIES:
        count = sum(
            check_claims(strategy, each, range(60 if compiled else 200), compiled) for each in COMBINATIONS
        )
        print(f"{strategy}: {count:,} results hold", flush=True)
