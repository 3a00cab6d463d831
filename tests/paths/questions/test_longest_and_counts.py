"""longest_path and count_solutions."""

import math
import random
from fractions import Fraction

import pytest

from rumbo import Problem, RumboError, count_solutions, longest_path
from rumbo.spaces import Grid
from tests.paths.questions.samples import Sample, counts, sample


def sparse_maze(seed):
    """Corridors, blind alleys and a few one-way doors."""
    rng = random.Random(seed)
    cells = [(x, y) for x in range(5) for y in range(4)]
    edges = {cell: [] for cell in cells}
    for x, y in cells:
        for other in ((x + 1, y), (x, y + 1)):
            if other in edges and rng.random() < 0.8:
                for tail, head in (((x, y), other), (other, (x, y))):
                    if rng.random() < 0.93:
                        edges[tail].append((head, rng.randint(0, 9), None))
    return Sample(edges, [(0, 0)], rng.sample(cells, rng.choice([1, 1, 3])), 0)


def lattice(size, **parts):
    def steps(cell):
        return [(x, y) for x, y in ((cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)) if max(x, y) <= size]

    return Problem(start=(0, 0), goal=(size, size), successors=steps, **parts)


KINDS = {
    "cycles": lambda seed: sample(seed, most=10),
    "acyclic": lambda seed: sample(seed, acyclic=True),
    "negative": lambda seed: sample(seed, costs=(-4, -1, 0, 2, 5)),
    "floats": lambda seed: sample(seed, costs=(0.0, 0.25, 1.5, 7.125)),
    "fractions": lambda seed: sample(seed, costs=(0, Fraction(1, 3), Fraction(5, 7))),
    "tuples": lambda seed: sample(seed, width=2),
    "mazes": sparse_maze,
}


@pytest.mark.parametrize("kind", KINDS)
def test_both_agree_with_brute_force(kind):
    for seed in range(100):
        graph = KINDS[kind](seed)
        problem, costs = graph.problem(negative=kind == "negative"), graph.costs()
        assert count_solutions(problem, compile=False) == len(costs)
        result = longest_path(problem, compile=False)
        assert result.status == ("solved" if costs else "unsolvable")
        if costs:
            graph.check(result)
            assert result.optimal and result.cost == costs[-1] and len(set(result.path)) == len(result.path)


@pytest.mark.parametrize("kind", ["mazes", "tuples"])
def test_machine_code_does_the_same(kind):
    for seed in range(25):
        graph = KINDS[kind](seed)
        assert count_solutions(graph.query(), compile=True) == len(graph.costs())
        slow, fast = (longest_path(graph.query(), compile=on) for on in (False, True))
        assert counts(slow) == counts(fast) and slow.cost == fast.cost


def test_bounds_and_traces():
    for seed in range(80):
        graph = sample(seed, acyclic=seed % 2)
        paths = graph.paths()
        for options, costs in (
            ({"max_depth": 2}, [cost for cost, states in paths if len(states) <= 3]),
            ({"max_cost": 6}, [cost for cost, _ in paths if cost <= 6]),
        ):
            assert longest_path(graph.problem(), **options).cost == max(costs, default=None)
            assert count_solutions(graph.problem(), **options) == len(costs)
        traced = longest_path(graph.problem(), trace=True)
        assert traced.cost == max(graph.costs(), default=None) and len(traced.trace) == traced.stats.tested


@pytest.mark.parametrize("options", [{"compile": False}, {"compile": True}, {"workers": 2}])
def test_a_lattice_takes_time_for_its_states(options):
    assert count_solutions(lattice(70), max_expansions=71 * 71, **options) == math.comb(140, 70)


@pytest.mark.parametrize("compile", [False, True])
def test_counts_within_bounds_take_time_for_the_states(compile):
    endless = Problem(start=0, goal=100, edges=lambda n: [(n + 1, 0), (n + 2, 1)])
    with_so_many_twos = [math.comb(100 - twos, twos) for twos in range(51)]
    options = {"max_expansions": 5000, "compile": compile}
    assert count_solutions(endless, max_depth=70, **options) == sum(with_so_many_twos[30:])
    assert count_solutions(endless, max_depth=70, max_cost=40, **options) == sum(with_so_many_twos[30:41])


def test_longest_path_is_linear_without_cycles():
    result = longest_path(lattice(60, cost=lambda cell, to: cell[0]), max_expansions=61 * 61)
    assert result.optimal and result.cost == 60 * 60 + sum(range(60))


def test_small_cycles_in_a_row_do_not_multiply():
    def moves(state):
        rung, side = state
        return [(rung, 1 - side), (rung + 1, side)] if rung < 200 else []

    ladder = Problem(start=(0, 0), is_goal=lambda state: state[0] == 200, successors=moves)
    assert count_solutions(ladder, max_expansions=2000) == 2**200
    assert longest_path(ladder, max_expansions=2000).cost == 400


def test_a_tree_that_is_too_large_to_remember_is_counted():
    tree = Problem(
        start=1, is_goal=lambda n: n % 3 == 0, successors=lambda n: [2 * n, 2 * n + 1] if n < 1 << 15 else []
    )
    assert count_solutions(tree, compile=False) == (1 << 16) // 3


def test_published_counts_and_lengths_on_a_grid():
    """The self-avoiding walks between opposite corners are A007764 of the OEIS."""
    corners = Grid.from_text("\n".join(["....."] * 5)).problem((0, 0), (4, 4))
    assert count_solutions(corners) == 8512
    assert longest_path(corners).cost == 24


def test_limits():
    corners = Grid.from_text("\n".join(["." * 8] * 8)).problem((0, 0), (7, 7))
    result = longest_path(corners, max_expansions=300, compile=False)
    assert (result.status, result.reason, result.optimal, result.bound) == (
        "solved",
        "max_expansions",
        False,
        None,
    )
    assert result.stats.expanded == 300 and result.cost == len(set(result.path)) - 1 > 14
    assert longest_path(corners, max_expansions=3).status == "limit"
    with pytest.raises(RumboError, match="max_expansions stopped the count"):
        count_solutions(corners, max_expansions=300)
