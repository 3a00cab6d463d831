"""The usual faults of search code, each on the smallest input that shows it."""

import copy
import math
import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import count, islice, pairwise

import numpy as np
import pytest

import rumbo
from rumbo import Problem, ProblemError, search
from tests.paths.graphs import arcs

CHEAPEST = [None, "ucs", "astar", "museum", "bnb:depth_first", "idastar", "smastar:9", "bidirectional"]
cheapest = pytest.mark.parametrize("strategy", CHEAPEST)
every = pytest.mark.parametrize("strategy", [*CHEAPEST, "bfs", "dfs", "ids", "beam:3,g"])


def answer(result):
    return "".join(result.path), result.cost


@cheapest
@pytest.mark.parametrize(
    ("text", "path", "cost"),
    [
        ("S>A 2, A>B 0, B>C 0, C>A 0, B>G 3", "SABG", 5),
        ("S>G 9, S>A 2, A>B 2, B>G 2", "SABG", 6),
        ("S>M 5, M>G 5, S>A 3, A>B 3, B>G 3", "SABG", 9),
    ],
)
def test_cheapest_path(strategy, text, path, cost):
    result = search(arcs(text), strategy)
    assert (*answer(result), result.optimal, type(result.cost)) == (path, cost, True, int)


@cheapest
def test_states_are_never_compared(strategy):
    a, b = object(), object()
    edges = {"S": [(a, 2), (b, 2)], a: [("G", 3)], b: [("G", 4)]}
    back = {"G": [(a, 3), (b, 4)], a: [("S", 2)], b: [("S", 2)]}
    assert search(Problem(start="S", goal="G", edges=edges, reverse_edges=back), strategy).path == [
        "S",
        a,
        "G",
    ]


def test_inconsistent_heuristic_reopens():
    result = search(arcs("S>A 2, S>C 7, A>C 2, C>G 6", heuristic={"A": 8}), "astar")
    assert (*answer(result), result.stats.reopened) == ("SACG", 10, 1)


def test_claims_are_withdrawn_when_the_path_shows_an_overestimate():
    result = search(arcs("S>A 1, A>G 1", heuristic={"A": 5}))
    assert (result.cost, result.optimal, result.bound) == (2, False, None)


def test_negative_heuristic_does_not_rush_the_goal():
    assert search(arcs("S>G 5, S>A 1, A>G 1", heuristic={"G": -10})).cost == 2


def test_a_new_goal_drops_the_old_heuristic():
    problem = arcs("S>A 1, A>T 1, S>T 5, S>G 1", heuristic={"A": 99})
    assert answer(search(problem.replace(goal="T"))) == ("SAT", 2)


def test_approximate_problem_claims_nothing():
    assert not search(arcs("S>G 1", approximate=True)).optimal
    assert search(arcs("S>A 1", approximate=True)).status == "gave_up"


def test_fewest_steps_is_no_claim_on_cost():
    for strategy in ("bfs", "ids"):
        result = search(arcs("S>G 9, S>A 2, A>B 2, B>G 2"), strategy)
        assert (*answer(result), result.optimal) == ("SG", 9, False)
        assert search(arcs("S>G 2, S>A 2, A>G 2"), strategy).optimal


def test_testing_on_generation_keeps_only_the_claims_that_hold():
    result = search(arcs("S>G 9, S>A 2, A>G 2"), "ucs", goal_test="generated")
    assert (result.cost, result.optimal) == (9, False)
    assert search(arcs("S>A 1, S>B 1, A>G 1"), "bfs", goal_test="generated").optimal


def test_all_cheapest_with_free_edges():
    assert sorted(map(answer, rumbo.best_paths(arcs("S>A 0, A>S 0, S>G 3, A>G 3")))) == [
        ("SAG", 3),
        ("SG", 3),
    ]
    best = rumbo.best_paths(arcs("S>A 2, A>B 0, B>C 0, C>A 0, B>G 3"))
    assert (list(map(answer, best)), best.states) == ([("SABG", 5)], set("SABG"))


def test_costs_that_differ_by_rounding_are_equal():
    assert rumbo.best_paths(arcs("S>A 0.1, A>G 0.2, S>G 0.3")).count == 2
    assert rumbo.best_paths(arcs("S>A 0.1, A>G 0.2, S>G 0.3000001")).count == 1


@pytest.mark.parametrize(
    ("cost", "words"), [(-6, "negative.*maximize"), (math.nan, "NaN"), ("6", "not a number")]
)
def test_bad_cost_names_its_edge(cost, words):
    edges = {"S": [("A", 1), ("B", 4)], "B": [("A", cost)], "A": [("G", 5)]}
    for given in (edges, lambda state: edges.get(state, [])):
        with pytest.raises(ProblemError, match=f"from 'B' to 'A'.*{words}"):
            search(Problem(start="S", goal="G", edges=given))


def test_nan_estimate():
    with pytest.raises(ProblemError, match=r"heuristic of 'S'.*NaN"):
        search(arcs("S>G 1", heuristic=lambda _: math.nan))


@every
def test_infinite_edge_is_no_edge(strategy):
    assert search(arcs("S>A 2, A>G inf"), strategy).status == "unsolvable"


@cheapest
def test_parallel_edges(strategy):
    edges = {"S": [("A", 7, "bus"), ("A", 2, "tram"), ("A", 5, "taxi")], "A": [("G", 1, 0)]}
    back = {"A": [("S", 7), ("S", 2), ("S", 5)], "G": [("A", 1)]}
    result = search(Problem(start="S", goal="G", edges=edges, reverse_edges=back), strategy)
    assert (result.cost, result.actions) == (3, ["tram", 0])


@pytest.mark.parametrize("strategy", [*CHEAPEST, "astar:2,anytime"])
@pytest.mark.parametrize(
    ("step", "total"),
    [
        (np.uint8(200), 400),
        (Fraction(1, 3), Fraction(2, 3)),
        (Decimal("0.1"), Decimal("0.2")),
        (10**30, 2 * 10**30),
    ],
)
def test_kinds_of_number(strategy, step, total):
    edges = {0: {1: step}, 1: {0: step, 2: step}, 2: {1: step}}
    problem = Problem(start=0, goal=2, edges=edges, reverse_edges=edges, heuristic={0: step, 1: step})
    for result in (search(problem, strategy), next(rumbo.solutions(problem))):
        assert (result.cost, type(result.cost), result.optimal) == (total, type(total), True)


@pytest.mark.parametrize("strategy", ["greedy", "astar", "astar:2", "idastar", "focal:1"])
def test_decimal_costs_with_float_estimates(strategy):
    problem = Problem(start=0, goal=1, edges={0: {1: Decimal("1.5")}}, heuristic={0: 1.25})
    assert search(problem, strategy, trace=True).cost == Decimal("1.5")


def test_k_cheapest():
    found = rumbo.solutions(arcs("S>A 1, S>B 2, A>B 2, A>G 5, B>G 2"))
    assert list(map(answer, found)) == [("SBG", 4), ("SABG", 5), ("SAG", 6)]


def test_solutions_of_an_endless_space():
    found = rumbo.solutions(
        Problem(start=0, is_goal=lambda n: n % 3 == 2, successors=lambda n: [n + 1, n + 2])
    )
    assert [result.cost for result in islice(found, 4)] == [1, 2, 3, 3]


def test_solutions_say_when_a_limit_cut_them_short():
    *_, last = rumbo.solutions(
        Problem(start=0, goal=1, successors=lambda n: [n + 1, n + 2]), max_expansions=50
    )
    assert (last.status, last.reason) == ("limit", "max_expansions")


@every
def test_start_is_goal(strategy):
    result = search(arcs("S>A 1, A>S 1", goal="S"), strategy)
    assert (bool(result), result.path, result.actions, result.cost) == (True, ["S"], [], 0)


@every
def test_falsy_states(strategy):
    chain = [5, 0, "", (), None, 9]
    forth, back = ({a: [b] for a, b in pairwise(way)} for way in (chain, chain[::-1]))
    assert search(Problem(start=5, goal=9, successors=forth, predecessors=back), strategy).path == chain
    assert search(Problem(start=0, goal=None, successors=forth, predecessors=back), strategy).cost == 3


def swaps(tiles):
    for at in range(len(tiles) - 1):
        yield [*tiles[:at], tiles[at + 1], tiles[at], *tiles[at + 2 :]]


@every
def test_list_states(strategy):
    problem = Problem(start=[2, 0, 1], goal=[0, 1, 2], successors=swaps, predecessors=swaps)
    assert search(problem.replace(key=rumbo.freeze), strategy).path == [[2, 0, 1], [0, 2, 1], [0, 1, 2]]
    with pytest.raises(ProblemError, match=r"\[2, 0, 1\].*freeze"):
        search(problem, strategy)


def test_state_changed_in_place():
    def swap_and_undo(tiles):
        tiles.reverse()
        yield tiles
        tiles.reverse()

    def shallow(rows):
        rows = list(rows)
        rows[0][0] += 1
        return [rows] if rows[0][0] < 5 else []

    for start, moves in (([1, 0], swap_and_undo), ([[0]], shallow)):
        with pytest.raises(ProblemError, match="changed in place"):
            search(Problem(start=start, goal=[0, 1], successors=moves, key=rumbo.freeze))


@pytest.mark.parametrize(
    "find", [search, lambda p: search(p, "bidirectional"), lambda p: next(rumbo.solutions(p))]
)
def test_each_state_of_a_keyed_path_follows_from_the_last(find):
    def moves(n):
        return [n - 1, n + 1]

    path = find(Problem(start=0, goal=9, successors=moves, predecessors=moves, key=abs)).path
    assert path == list(range(0, -10, -1))


@every
@pytest.mark.parametrize("limit", ["max_depth", "max_cost", "max_expansions", "max_seconds", "max_memory"])
def test_zero_is_a_limit(strategy, limit):
    result = search(arcs("S>G 1"), strategy, **{limit: 0})
    assert (result.status, result.reason, result.path) == ("limit", limit, None)


def chain(length, **parts):
    return Problem(
        start=0,
        successors=lambda n: [n + 1] if n < length else [],
        predecessors=lambda n: [n - 1] if n else [],
        **{"goal": length, **parts},
    )


def test_limit_is_not_unsolvable():
    assert search(chain(50), max_expansions=10).status == "limit"
    assert search(chain(50), max_expansions=50).cost == 50
    assert search(chain(25, goal=50)).status == "unsolvable"


@pytest.mark.parametrize("strategy", ["beam:1", "hill", "beam:1,layers"])
def test_incomplete_is_not_unsolvable(strategy):
    assert search(arcs("S>A 1, S>B 1, B>G 1", heuristic={"S": 2, "B": 1}), strategy).status == "gave_up"


@pytest.mark.parametrize("strategy", [*CHEAPEST[:-2], "smastar:6000", "bidirectional", "dfs", "ids"])
def test_deep_chain(strategy):
    result = search(chain(5000), strategy)
    assert (result.cost, len(copy.deepcopy(result).path), len(repr(result)) < 200) == (5000, 5001, True)
    assert result.stats.expanded < 150_000


def test_deep_closest_can_be_copied():
    result = search(chain(5000, goal=-1, heuristic=lambda n: 6000 - n))
    assert pickle.loads(pickle.dumps(result)).closest.path == list(range(5001))


def test_copied_trace_keeps_its_tree():
    trace = pickle.loads(pickle.dumps(search(chain(3000), trace=True))).trace
    assert all(later.node.parent is step.node is step.agenda[0] for step, later in pairwise(trace))


def test_a_long_chain_needs_neither_recursion_nor_quadratic_time():
    assert search(chain(300_000), "dfs", prune="cycles").cost == 300_000


@pytest.mark.parametrize("strategy", ["astar", "bfs", "dfs:ordered", "idastar", "bnb:depth_first"])
def test_closest(strategy):
    problem = arcs("S>A 1, A>B 1, B>C 1, S>D 1", heuristic={"S": 5, "A": 4, "B": 1, "C": 2, "D": 3})
    closest = search(problem, strategy, prune="cycles").closest
    assert (closest.path, closest.h) == (["S", "A", "B"], 1)


def test_path_explosion():
    def steps(cell):
        near = ((cell[0] + a, cell[1] + b) for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0)))
        return [one for one in near if min(one) >= 0 and max(one) < 18]

    problem = Problem(start=(0, 0), goal=(17, 17), successors=steps)
    best = rumbo.best_paths(problem)
    assert (best.count, len(best.states)) == (2_333_606_220, 18 * 18)
    for found in (best, rumbo.solutions(problem)):
        assert len({tuple(result.path) for result in islice(found, 20) if result.cost == 34}) == 20


def test_real_costs_do_not_make_idastar_crawl():
    def edges(state):
        depth, number = state
        return [
            ((depth + 1, 2 * number + bit), 1 + math.sin(2 * number + bit + depth) ** 2) for bit in (0, 1)
        ]

    problem = Problem(start=(0, 0), edges=edges, is_goal=lambda state: state[0] == 16)
    plain, deepening = search(problem, "ucs"), search(problem, "idastar")
    assert (deepening.cost, deepening.optimal) == (plain.cost, True)
    assert deepening.stats.expanded < 60 * plain.stats.expanded
    in_order = [[one.cost for one in islice(rumbo.solutions(problem, way), 30)] for way in ("ucs", "idastar")]
    assert in_order[0] == in_order[1]


def test_depth_first_loop_draws_one_successor_at_a_time():
    assert search(Problem(start=0, goal=7, successors=lambda n: count(n + 1)), "ids").path == [0, 7]


def test_users_exception_passes_through():
    with pytest.raises(TypeError, match="unsupported operand"):
        search(Problem(start=0, goal=1, successors=lambda n: [n + "x"]))


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: search(arcs("S>G 1"), "greedy"), "give heuristic="),
        (lambda: search(chain(3).replace(is_goal=bool), "bidirectional"), "give goal="),
        (lambda: search(Problem(start=0, goal=1, successors={}), "bidirectional"), "predecessors="),
        (lambda: rumbo.Beam(0), "width"),
        (lambda: rumbo.AStar(math.nan), "weight"),
        (lambda: search(chain(3), "astra"), "did you mean astar"),
        (lambda: search(chain(3), "beam"), "needs its width"),
        (lambda: search(chain(3), max_depth=-1), "max_depth"),
        (lambda: search(chain(3), prune="cycle"), "prune"),
        (lambda: search(Problem(start=0, successors={})), "where to end"),
        (lambda: Problem(start=0, goal=1), "give the moves"),
        (lambda: Problem(starts="AB", successors={}), "list of states"),
        (lambda: Problem(start="A", successors={"A": {"B": 3}}), "edges="),
        (lambda: Problem(start="A", successors={"A": [("B", 3)]}), "edges="),
        (lambda: search(Problem(start=0, goal=2, successors=lambda n: [(n + 1, 5)])), "edges="),
        (lambda: search(Problem(start=(0, 0), goal=2, successors=lambda n: [((1, 0), 5)])), "edges="),
        (lambda: search(Problem(start=0, goal=2, edges=lambda n: [n + 1])), "successors="),
        (lambda: search(Problem(start="S", goal="G", edges=lambda n: ["AB"])), "successors="),
        (lambda: search(Problem(start=0, goal=2, successors=lambda n: None)), "return a list"),
    ],
)
def test_senseless_input_says_what_to_give(attempt, words):
    with pytest.raises(ProblemError, match=words):
        attempt()
