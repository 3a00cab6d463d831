import copy
import dataclasses
import gc
import math
import pickle
import random
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rumbo import ProblemError, Search, distances, search
from rumbo.engine import policy
from rumbo.engine.engine import INTERPRETED
from rumbo.spaces import Grid
from rumbo.spaces.kept_search import DenseIndex
from tests.spaces.grid.reference import random_map


@pytest.mark.parametrize("wrap", [False, True])
def test_answers_follow_the_cells_as_they_change(wrap):
    rng = random.Random(wrap)
    for _ in range(25):
        world = random_map(rng, size=9, wrap=wrap)
        grid = world.grid()
        palette = rng.choice([(1, math.inf), (1, 1, math.inf, 3, 0.25)])
        for _ in range(8):
            row, column = (rng.randrange(size) for size in grid.shape)
            where = rng.choice([(row, column), np.s_[row : row + 3, column:], np.s_[row, :], np.s_[:, :]])
            grid[where] = world.costs[where] = rng.choice(palette)
            assert (grid.costs == world.costs).all()
            assert (grid.walls == np.isinf(world.costs)).all()
            if cells := world.open_cells():
                start, goal = rng.choices(cells, k=2)
                result = search(grid.problem(start, goal), compile=not wrap)
                world.check_best(result, start, goal, world.distances(start)[goal])


def test_changes_far_apart_on_a_large_map_leave_the_tables_as_new():
    rng = np.random.default_rng(1)
    grid = Grid(walls=rng.random((700, 450)) < 0.2, diagonal=True).prepare()
    for row, column in rng.integers(0, 450, (40, 2)):
        grid[row, column] = 1 if grid.walls[row, column] else math.inf
    fresh = Grid(walls=grid.walls, diagonal=True).prepare()
    grid.prepare()
    assert grid.floor.moves == fresh.floor.moves
    assert grid.floor.stops().bits == fresh.floor.stops().bits


def test_the_grid_jumps_again_once_it_is_uniform_again():
    grid = Grid(walls=np.zeros((3, 3)))
    problem, seen = grid.problem((0, 0), (0, 2)), []
    for cost in (0.5, 7, 1):
        grid[0, 1] = cost
        result = search(problem, compile=True)
        seen.append((result.strategy.name, result.cost))
    assert seen == [("astar", 1.5), ("astar", 4), ("jps", 2)]


@pytest.mark.parametrize("compile", [False, True])
def test_a_wall_built_on_an_end_is_noticed(compile):
    grid = Grid.from_text("S.G")
    problem = grid.problem()
    grid[0, 2] = math.inf
    with pytest.raises(ProblemError, match=r"goal \(0, 2\) is on a wall"):
        search(problem, compile=compile)


def test_a_paused_search_refuses_a_changed_grid():
    grid = Grid.from_text("S...G")
    paused = Search(grid.problem(), "astar")
    paused.run(max_expansions=2)
    grid[0, 1] = math.inf
    with pytest.raises(ProblemError, match="changed in the middle"):
        paused.run()


def test_threads_share_a_grid():
    rng = np.random.default_rng(2)
    grid = Grid(costs=rng.integers(1, 9, (80, 80))).prepare()
    pairs = rng.integers(0, 80, (200, 2, 2)).tolist()

    def solve(pair):
        return search(grid.problem(*pair)).path

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solve, pairs)) == list(map(solve, pairs))


def test_a_dropped_grid_is_freed_at_once():
    grid = Grid.from_text("S.G").prepare()
    cells = weakref.ref(grid.cells)
    gc.collect()  # weaving leaves cycles of its own
    del grid
    assert cells() is None


@pytest.mark.parametrize("limits", [{"max_expansions": most} for most in range(6)] + [{"max_seconds": 0}])
def test_limits_mean_the_same_on_a_prepared_grid(limits):
    plain, prepared = (Grid.from_text("S234G") for _ in range(2))
    expected, found = search(plain.problem(), **limits), search(prepared.prepare().problem(), **limits)
    assert (found.status, found.cost, found.stats.expanded) == (
        expected.status,
        expected.cost,
        expected.stats.expanded,
    )


def test_queries_are_interpreted_until_compiling_pays(monkeypatch):
    monkeypatch.setattr(policy, "_accounts", {})
    monkeypatch.setattr(policy, "price_of_built_in", lambda: 300 * policy.SECONDS_A_STEP)
    grid = Grid(costs=np.arange(1, 901).reshape(30, 30))
    short, long = grid.problem((0, 0), (0, 1)), grid.problem((0, 0), (29, 29))
    assert [search(problem).stats.compiled for problem in (short, long, short)] == [False, True, True]


def test_a_query_longer_than_a_slice():
    costs = np.ones((400, 400), int)
    costs[-1, -1] = 1000
    result = search(Grid(costs=costs).problem((0, 0), (399, 399)), compile=True)
    assert (result.cost, len(result.path), result.stats.tested) == (797 + 1000, 799, 160_000)


def test_a_short_trip_on_a_large_empty_map_generates_little():
    result = search(Grid(walls=np.zeros((1500, 1500), bool), diagonal=True).problem((700, 700), (703, 709)))
    assert result.cost == pytest.approx(6 + 3 * math.sqrt(2))
    assert result.stats.generated < 30


def test_the_index_forgets_when_its_stamps_run_out():
    keys = [2]
    index = DenseIndex(INTERPRETED, keys, 4)
    index.base = 2**31 - 1
    assert (index.claim(2, 0), index.get(2), index.get(1)) == (0, 0, -1)
    index.clear()
    assert (index.base, index.get(2)) == (1, -1)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda grid: pickle.loads(pickle.dumps(grid))])
@pytest.mark.parametrize("wrap", [False, True])
def test_a_copy_is_a_grid_of_its_own(clone, wrap):
    grid = Grid.from_text("S2.\n.#G", diagonal=True, wrap=wrap)
    before = search(grid.problem(), compile=not wrap).cost
    twin = clone(grid)
    grid[1, 0] = grid[0, 2] = 9
    assert search(twin.problem(), compile=False).cost == before
    assert (twin[0, 2], twin.wrap) == (1, wrap)


def test_problems_and_results_are_plain_values():
    problem = pickle.loads(pickle.dumps(Grid.from_text("S.\n#G").problem()))
    result = search(problem, compile=True)
    for twin in (pickle.loads(pickle.dumps(result)), copy.copy(result), dataclasses.replace(result)):
        assert twin.to_dict() == result.to_dict()
    assert result.to_dict()["actions"] == ["right", "down"]
    assert (result.problem.grid.shape, result.closest, result.trace) == ((2, 2), None, None)


def test_walking_the_path_does_not_change_the_actions():
    result = search(Grid.from_text("S.G").problem(), compile=True)
    result.path.pop(0)
    assert result.actions == ["right", "right"]


def test_the_grid_keeps_its_own_cells():
    walls = np.zeros((2, 2), bool)
    grid = Grid(walls=walls)
    walls[0, 0] = True
    assert grid[0, 0] == 1
    with pytest.raises(ValueError, match="read-only"):
        grid.walls[0, 0] = True


@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        (np.full((1, 4), 200, np.uint8), 600),
        ([[1, 2, 3, 4], [math.inf] * 4], 9),
        (np.array([[1, 2, 3, 4]], ">i4"), 9),
        (np.array([[1, 5], [2, 5], [3, 5], [4, 5]]).T, 9),
        (np.ma.masked_equal([[1, -1, 1, 1], [1, 1, 1, 1]], -1), 5),
        (np.array([[1, 0.5, 0.5, 1]], np.float32), 2.0),
    ],
)
def test_kinds_of_array(costs, expected):
    cost = search(Grid(costs=costs).problem((0, 0), np.array([0, 3], np.uint8)), compile=False).cost
    assert (cost, type(cost)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "either walls"),
        ({"walls": [[0]], "costs": [[1]]}, "either walls"),
        ({"walls": [[0, 0], [0]]}, "ragged: row 1"),
        ({"walls": [0, 1]}, "2 dimensions"),
        ({"walls": [[]]}, "at least one cell"),
        ({"walls": ["..", ".#"]}, "from_text"),
        ({"walls": [[0, None]]}, "rows of numbers"),
        ({"walls": [[0, math.nan]]}, r"NaN at \(0, 1\)"),
        ({"costs": [[1, 1], [-1, 1]]}, r"\(1, 0\).*negative"),
        ({"costs": [[1, -math.inf]]}, "negative"),
        ({"costs": [[1, math.nan]]}, "not a number"),
        ({"costs": [[1, 1.7e308]]}, "a wall is inf"),
        ({"costs": [[True, False]]}, "as walls="),
        ({"walls": np.broadcast_to(0, (10**5, 10**5))}, "past the limit"),
        ({"walls": [[0]], "diagonal": 8}, "True or False"),
        ({"walls": [[0]], "diagonal": True, "cut_corners": 3}, "0, 1 or 2"),
        ({"walls": [[0]], "cut_corners": 1}, "only a diagonal step"),
    ],
)
def test_bad_arrays(given, message):
    with pytest.raises(ProblemError, match=message):
        Grid(**given)


@pytest.mark.parametrize(
    ("start", "goal", "message"),
    [
        ((5, 5), (5, 5), r"start \(5, 5\) is off the map"),
        ((0, 0), (-1, 0), "goal .* is off the map"),
        ((0, 0), (3, 0), r"not \(x, y\)"),
        ((0, 1), (0, 1), "start .* is on a wall"),
        ((0.5, 0), (0, 0), "whole numbers"),
        ("A", (0, 0), "whole numbers"),
        (None, (0, 0), "marks none"),
    ],
)
def test_bad_ends(start, goal, message):
    with pytest.raises(ProblemError, match=message):
        Grid.from_text(".#..\n....").problem(start, goal)


@pytest.mark.parametrize(
    ("where", "cost"),
    [
        ((0, 0), True),
        ((0, 0), -1),
        ((0, 0), math.nan),
        ((0, 0), "#"),
        ((2, 0), 1),
        (np.s_[::2, :], 1),
        (0, 1),
    ],
)
def test_bad_changes_change_nothing(where, cost):
    grid = Grid(costs=[[2, 3], [4, 5]])
    with pytest.raises(ProblemError):
        grid[where] = cost
    assert grid.costs.tolist() == [[2, 3], [4, 5]]


@pytest.mark.parametrize("goal", [None, (4, 4)])
def test_distances_need_no_goal_and_ignore_one(goal):
    problem = Grid(walls=np.zeros((5, 5))).problem((1, 2), goal)
    steps = {(row, column): abs(row - 1) + abs(column - 2) for row, column in np.ndindex(5, 5)}
    assert dict(distances(pickle.loads(pickle.dumps(problem)))) == steps
    assert dict(distances(problem, max_cost=2)) == {cell: far for cell, far in steps.items() if far <= 2}


def test_a_search_needs_the_goal_that_was_left_out():
    problem = Grid.from_text(".#..\n....").problem((0, 0))
    for goalless in (problem, problem.replace(start=(1, 1)), problem.replace(show=str)):
        for options in ({}, {"max_seconds": 1}):
            with pytest.raises(ProblemError, match="give where to end"):
                search(goalless, **options)
    assert search(problem.replace(goal=(0, 3))).cost == 5


def test_the_nearest_of_several_goals():
    grid = Grid.from_text(".#..\n....")
    assert search(grid.problem((0, 0), goals=[(0, 2), [1, 2]])).path[-1] == (1, 2)
    with pytest.raises(ProblemError, match="not both"):
        grid.problem((0, 0), (0, 2), goals=[(1, 2)])


def test_a_cell_is_in_the_grid_if_it_is_on_the_map():
    grid = Grid.from_text(".#..\n....")
    assert [cell in grid for cell in [(0, 1), (1, 3), (2, 0), (-1, 0), "A"]] == [
        True,
        True,
        False,
        False,
        False,
    ]


@pytest.mark.parametrize("compile", [False, True])
def test_a_total_that_may_be_rounded_is_not_given_as_an_integer(compile):
    for high, kind in ((2**53 - 4, int), (2**53, float)):
        cost = search(Grid(costs=[[1, high, 1, 1, 1]]).problem((0, 0), (0, 4)), compile=compile).cost
        assert type(cost) is kind
        assert cost == (high + 3 if kind is int else pytest.approx(high + 3))
