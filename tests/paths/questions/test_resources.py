"""resources=, in `search` and in `maximize`, and the anytime beam."""

import random
from itertools import combinations, permutations

import pytest

from rumbo import Problem, ProblemError, count_solutions, distances, longest_path, maximize, search, solutions
from tests.paths.questions.samples import counts, sample

CHEAPEST = [
    None,
    "astar:2,anytime",
    "cabs",
    "idastar",
    "bnb:depth_first",
    "museum",
    "smastar:300",
    "bellman-ford",
]


def fuel_problem(seed, **parts):
    """Some towns fill the tank, so that the best trip may pass a town twice."""
    graph, rng = sample(seed, costs=(0, 1, 2, 3), most=6), random.Random(seed)
    pumps = set(rng.sample(sorted(graph.edges), 2))

    def edges(state):
        town, fuel, tickets = state
        for head, cost, action in graph.edges[town]:
            if cost <= fuel and action % 2 <= tickets:
                yield (head, 4 if head in pumps else fuel - cost, tickets - action % 2), cost + action % 3

    return Problem(
        start=(graph.starts[0], 2, 2), is_goal=lambda state: state[0] in graph.goals, edges=edges, **parts
    )


DOMINANCE = {"key": lambda state: state[0], "resources": lambda state: state[1:]}


@pytest.mark.parametrize("strategy", [*CHEAPEST, "bfs", "dfs", "ids"])
def test_dominance_loses_no_answer(strategy):
    for seed in range(50):
        for options in ({}, {"max_depth": 2})[: 1 if strategy == "bellman-ford" else 2]:
            expected = search(fuel_problem(seed), compile=False, **options)
            result = search(fuel_problem(seed, **DOMINANCE), strategy, compile=False, **options)
            assert bool(result) == bool(expected)
            assert result.cost == expected.cost or strategy not in CHEAPEST


def test_questions_about_all_paths_see_dominated_ones():
    for seed in range(15):
        plain, ranked = fuel_problem(seed), fuel_problem(seed, **DOMINANCE)
        assert count_solutions(ranked) == count_solutions(plain)
        assert longest_path(ranked).cost == longest_path(plain).cost
        assert dict(distances(ranked)) == dict(distances(plain))
        assert [r.cost for r in solutions(ranked, max_cost=6)] == [
            r.cost for r in solutions(plain, max_cost=6)
        ]


def test_a_goal_state_is_known_by_its_key():
    edges = {("A", 0): {("P", 9): 1}, ("P", 9): {("A", 8): 1}, ("A", 8): {("G", 1): 7}}
    problem = Problem(start=("A", 0), goal=("G", 0), edges=edges, **DOMINANCE)
    for options in ({}, {"strategy": "idastar"}, {"prune": "cycles"}, {"strategy": "smastar:9"}):
        assert search(problem, **options).cost == 9


def time_windows(seed, size=7):
    rng = random.Random(seed)
    far = [[rng.randint(1, 30) for _ in range(size)] for _ in range(size)]
    opens = [rng.randint(0, 60) for _ in range(size)]
    closes = [time + rng.randint(20, 70) for time in opens]

    def edges(state):
        left, here, time = state
        for city in range(1, size):
            if left >> city & 1 and time + far[here][city] <= closes[city]:
                yield (left ^ 1 << city, city, max(time + far[here][city], opens[city])), far[here][city]

    best = None
    for order in permutations(range(1, size)):
        time = cost = here = 0
        for city in order:
            time, cost, here = max(time + far[here][city], opens[city]), cost + far[here][city], city
            if time > closes[city]:
                break
        else:
            best = min(cost + far[here][0], best or 10**9)
    problem = Problem(
        start=((1 << size) - 2, 0, 0),
        edges=edges,
        is_goal=lambda state: state[0] == 0,
        goal_cost=lambda state: far[state[1]][0],
        heuristic=lambda state: state[0].bit_count(),
        key=lambda state: state[:2],
        resources=lambda state: (-state[2],),
    )
    return problem, best


@pytest.mark.parametrize("strategy", ["astar", "cabs", "bnb:depth_first"])
def test_time_windows_in_both_engines(strategy):
    for seed in range(8):
        problem, best = time_windows(seed)
        slow, fast = (search(problem, strategy, compile=on) for on in (False, True))
        assert slow.cost == fast.cost == best and counts(slow) == counts(fast)
        assert fast.optimal if best else fast.status == "unsolvable"


def test_the_beam_improves_and_its_bounds_hold():
    for seed in range(8):
        problem, best = time_windows(seed)
        costs = [result.cost for result in solutions(problem, "cabs")]
        assert costs == sorted(set(costs), reverse=True) and min(costs, default=None) == best
        for most in (3, 10, 30, 60) if best else ():
            result = search(problem, "cabs", max_expansions=most, compile=False)
            assert result.bound <= best and result.optimal <= (result.cost == best)


# The value may be among the resources, or only seem to be.
RESOURCES = [lambda state: (state[1],), lambda state: state[1:], lambda state: (state[1], min(state[2], 30))]


def knapsack(seed, **options):
    rng = random.Random(seed)
    items = [(rng.randint(1, 9), rng.randint(0, 20)) for _ in range(9)]

    def choices(state):
        at, room, worth = state
        if at < len(items):
            if items[at][0] <= room:
                yield at + 1, room - items[at][0], worth + items[at][1]
            yield at + 1, room, worth

    if seed % 2:
        options["upper_bound"] = lambda state: state[2] + sum(worth for _, worth in items[state[0] :])
    loads = (load for count in range(10) for load in combinations(items, count))
    best = max(sum(worth for _, worth in load) for load in loads if sum(weight for weight, _ in load) <= 17)
    parts = {
        "value": lambda state: state[2],
        "key": lambda state: state[0],
        "resources": RESOURCES[seed % 3],
    }
    return maximize(start=(0, 17, 0), successors=choices, **parts, **options), best


@pytest.mark.parametrize("strategy", [None, "bnb:depth_first"])
def test_knapsacks(strategy):
    for seed in range(30):
        result, best = knapsack(seed, strategy=strategy, compile=False)
        assert (result.value, result.state[2], result.optimal) == (best, best, True)
        cut, _ = knapsack(seed, strategy=strategy, max_expansions=5, compile=False)
        assert cut.value == cut.state[2] <= best <= cut.bound and len(cut.path) > 1
        if seed in (1, 3, 5):
            assert counts(knapsack(seed, strategy=strategy, compile=True)[0]) == counts(result)


def test_a_trace_says_what_was_dominated():
    edges = {("A", 5): [(("B", 1), 1), (("B", 4), 1), (("B", 3), 2)]}
    result = search(Problem(start=("A", 5), goal=("G", 0), edges=edges, **DOMINANCE), trace=True)
    assert [(node.state, node.why) for node in result.trace[0].dropped] == [
        (("B", 1), "dominated"),
        (("B", 3), "dominated"),
    ]


@pytest.mark.parametrize("compile", [False, True])
def test_resources_of_another_length_name_the_state(compile):
    problem = Problem(
        start=70, goal=99, successors=lambda n: [n + 1], resources=lambda n: (1, 2) if n == 77 else (1,)
    )
    with pytest.raises(ProblemError, match="resources of 77"):
        search(problem, compile=compile)
