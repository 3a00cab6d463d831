import math
from collections import Counter

import pytest

from rumbo import Problem, ProblemError, distances, search
from rumbo.analysis import estimate, estimating, rates, sizes
from rumbo.examples import towns
from rumbo.spaces import sliding_tiles


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    monkeypatch.setattr(rates, "_TRIAL", 0.01)
    monkeypatch.setattr(estimating, "_TRIAL", 0.3)
    monkeypatch.setattr(sizes, "_SAMPLE", 200)


def within_two(a, b):
    return 0.5 <= a / b <= 2


def tree(branching, **parts):
    return Problem(
        start=0, goal=-1, successors=lambda n: range(branching * n + 1, branching * (n + 1) + 1), **parts
    )


@pytest.mark.parametrize("branching", [1, 2, 10])
def test_uniform_trees(branching):
    forecast = estimate(tree(branching), 14, max_states=500)
    assert (forecast.branching, forecast.repeated) == (branching, 0)
    for level in forecast.levels:
        assert level.nodes == level.states == branching**level.depth
    last, rate = forecast.levels[14], forecast.rates
    assert last.breadth_first_seconds == pytest.approx(last.total_states / rate.states_per_second)
    # Either engine may have measured this, and the compiled one keeps little but a word and a parent's number.
    assert 12 <= rate.bytes_per_state < 2000


def test_the_8_puzzle():
    problem = sliding_tiles([0, 8, 7, 6, 5, 4, 3, 2, 1], heuristic="manhattan")
    forecast = estimate(problem, 18, max_states=1500, compile=False)
    assert not forecast.levels[18].states_counted and not forecast.levels[18].nodes_counted
    boards = Counter(distances(problem, max_cost=18, compile=False).values())
    assert all(within_two(level.states, boards[level.depth]) for level in forecast.levels)
    endless = problem.replace(goals=[], heuristic=None)
    assert within_two(forecast.levels[16].total_nodes, search(endless, "museum", max_depth=16).stats.tested)


def test_the_8_puzzle_without_pruning():
    forecast = estimate(sliding_tiles(range(9)), 30, prune="none", max_states=100, compile=False)
    blanks = Counter([(0, 0)])
    for level in forecast.levels:
        assert within_two(level.nodes, blanks.total())
        before, blanks = blanks, Counter()
        for (x, y), count in before.items():
            for cell in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}:
                blanks[cell] += count * (min(cell) >= 0 and max(cell) <= 2)


def test_a_tree_that_ends():
    problem = Problem(
        start=(), goal=None, successors=lambda used: [(*used, n) for n in range(12) if n not in used]
    )
    levels = estimate(problem, max_states=1000).levels
    assert [round(level.nodes) for level in levels] == [math.perm(12, depth) for depth in range(13)]


def plane(**parts):
    def around(cell):
        return [(cell[0] + dx, cell[1] + dy) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))]

    return Problem(start=(0, 0), goal=(9, 9), successors=around, **parts)


def test_a_map_grows_by_a_power():
    assert within_two(estimate(plane(), 80, max_states=500).levels[80].states, 4 * 80)


def test_the_towns():
    forecast = estimate(towns.problem)
    assert forecast.levels[-1].total_nodes == 27 and forecast.levels[-1].nodes_counted
    assert (forecast.states, forecast.whole, forecast.solution_depth) == (8, True, 4)
    assert [child.state for child in forecast.tree[0].children[0].children] == ["B", "D"]
    assert "└─ F  g=10" in str(forecast)


@pytest.mark.parametrize(
    ("problem", "strategy"),
    [
        (towns.problem, "museum"),
        (tree(3), "ids"),
        (tree(3, cost=lambda _, n: n % 4), "bnb:by=g"),
        (tree(3, heuristic=lambda _: 1), "idastar"),
        (plane(), "bfs"),
        (plane(cost=lambda _, cell: 1 + cell[0] % 2), "ucs"),
        (plane(heuristic=lambda cell: abs(9 - cell[0])), "astar"),
        (plane(heuristic=lambda cell: 5 * abs(9 - cell[0])), "bfs"),
    ],
)
def test_advice(problem, strategy):
    assert estimate(problem, max_states=1500).advice.strategy == strategy


def test_problems_with_no_way_or_no_goal():
    assert "half of all boards" in estimate(sliding_tiles([[0, 2], [1, 3]])).unsolvable
    assert estimate(Problem(start=0, successors={0: [1]})).levels[-1].total_states == 2
    assert len(estimate(Problem(start=0, goal=0, successors={}), 0).levels) == 1
    with pytest.raises(ProblemError, match="depth"):
        estimate(towns.problem, -1)
