import math
import random
from dataclasses import replace

import numpy as np
import pytest

from rumbo import AStar, Search, best_paths, distances, search, solutions
from rumbo.spaces import Grid, read_grid, read_scenarios
from tests.spaces.grid.reference import Map, random_map

ROOT_TWO = math.sqrt(2)
PALETTES = {
    "walls": (1,),
    "all alike": (0.3,),
    "digits": tuple(range(1, 10)),
    "below one": (0.05, 0.3, 1.7),
    "free cells": (0, 1, 2),
    "far apart": (1e-9, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1e9),
}


def counts(result):
    return replace(result.stats, seconds=0, compiled=False)


@pytest.mark.parametrize(("palette", "wrap"), [*((name, False) for name in PALETTES), ("digits", True)])
def test_both_engines_agree_with_scipy_and_with_each_other(palette, wrap):
    rng = random.Random(palette)
    for _ in range(150 if palette == "walls" else 30):
        world = random_map(rng, PALETTES[palette], wrap=wrap)
        grid, cells = world.grid(), world.open_cells()
        start = rng.choice(cells)
        costs = world.distances(start)
        for goal in rng.choices(cells, k=4):
            problem = grid.problem(start, goal)
            lean, plain = search(problem, compile=True), search(problem, compile=False)
            world.check_best(lean, start, goal, costs[goal])
            assert (lean.path, lean.actions, lean.cost) == (plain.path, plain.actions, plain.cost)
            assert (counts(lean), lean.strategy, lean.reason) == (counts(plain), plain.strategy, plain.reason)


def test_jumps_reach_every_cell_at_its_true_cost():
    rng = random.Random(2)
    for _ in range(40):
        world = random_map(rng, size=24)
        grid, cells = world.grid().prepare(), world.open_cells()
        start = rng.choice(cells)
        costs = world.distances(start)
        found = [search(grid.problem(start, goal)).cost for goal in cells]
        assert [math.inf if cost is None else cost for cost in found] == pytest.approx(
            [costs[c] for c in cells]
        )


@pytest.mark.parametrize("shape", [(7, 700), (700, 7)])
@pytest.mark.parametrize("rules", [{}, {"diagonal": True}, {"diagonal": True, "cut_corners": 2}])
def test_jumps_longer_than_a_word_and_than_their_reach(shape, rules):
    world = Map(np.where(np.random.default_rng(3).random(shape) < 0.002, math.inf, 1), **rules)
    grid, cells = world.grid().prepare(), world.open_cells()
    for start in (cells[0], cells[-1]):
        costs = world.distances(start)
        found = [search(grid.problem(start, goal)).cost for goal in cells[::11]]
        assert found == pytest.approx([costs[goal] for goal in cells[::11]])


def test_integer_costs_keep_their_order_in_the_lean_agenda():
    costs = np.random.default_rng(4).choice([1, 2, 3, 9, 5000], (60, 60), p=[0.3, 0.3, 0.2, 0.15, 0.05])
    problem = Grid(costs=costs).problem((0, 0), np.argwhere(costs == 5000)[-1])
    lean, plain = search(problem, compile=True), search(problem, AStar(), compile=False)
    assert (lean.path, counts(lean)) == (plain.path, counts(plain))
    assert type(lean.cost) is type(plain.cost) is int


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("strategy", ["ucs", "astar", "bidirectional", "bnb", "idastar", "smastar:200"])
def test_strategies_that_prove_the_best(strategy, wrap):
    rng = random.Random(strategy)
    for palette in [(1,), (1, 2, 5), (0.5, 0.75)] * 6:
        world = random_map(rng, palette, 3 if strategy in ("idastar", "smastar:200") else 6, wrap)
        start, goal = rng.choices(world.open_cells(), k=2)
        result = search(world.grid().problem(start, goal), strategy, compile=False)
        world.check_best(result, start, goal, world.distances(start)[goal])


@pytest.mark.parametrize("strategy", ["bfs", "dfs", "greedy", "astar:2", "focal:0.5", "beam:50", "ids"])
def test_other_strategies_give_true_paths(strategy):
    world = Map([[1, 9, 1, 1], [1, math.inf, 2, 1], [1, 1, 3, 1]], diagonal=True)
    world.check_path(search(world.grid().problem((0, 0), (0, 3)), strategy, compile=False), (0, 0), (0, 3))


@pytest.mark.parametrize("strategy", [None, "astar"])
def test_the_general_loop_compiles_to_the_same_search(strategy):
    grid = Grid(walls=np.random.default_rng(5).random((30, 40)) < 0.2, diagonal=True)
    grid[0, 0] = grid[29, 39] = 1
    fast, slow = (Search(grid.problem((0, 0), (29, 39)), strategy, compile=on).run() for on in (True, False))
    assert fast.stats.compiled
    assert fast.path
    assert (fast.path, fast.cost, counts(fast)) == (slow.path, slow.cost, counts(slow))


@pytest.mark.parametrize(
    "name",
    "arena Berlin_0_256 den520d brc202d 16room_000 random512-10-0 maze512-8-0 Berlin_0_1024".split(),  # noqa: SIM905
)
def test_every_published_scenario(shared_data, name):
    file = shared_data / "grids" / f"{name}.map.scen"
    scenarios = read_scenarios(file)
    grid = read_grid(scenarios[0].map_beside(file)).prepare()
    assert grid.shape == scenarios[0].shape
    costs = [search(grid.problem(one.start, one.goal)).cost for one in scenarios]
    assert costs == pytest.approx([one.cost for one in scenarios], abs=0.01)


def cost(text, start, goal, **rules):
    return search(Grid.from_text(text.split("/"), **rules).problem(start, goal), compile=False).cost


def test_a_cell_is_row_then_column():
    assert (cost(".#../....", (0, 0), (0, 3)), cost(".#../....", (0, 0), (1, 0))) == (5, 1)


def test_a_diagonal_step_is_longer():
    assert cost("...../...../.....", (0, 0), (2, 4), diagonal=True) == 2 + 2 * ROOT_TWO
    assert cost("...../...../.....", (1, 0), (1, 4), diagonal=True) == 4


def test_diagonal_steps_wrap():
    assert cost("/".join(["......"] * 4), (0, 0), (3, 5), diagonal=True, wrap=True) == ROOT_TWO


@pytest.mark.parametrize(
    ("brushed", "expected"), [(0, (None, 2)), (1, (None, ROOT_TWO)), (2, (ROOT_TWO, ROOT_TWO))]
)
def test_the_corner_rule(brushed, expected):
    found = tuple(
        cost(text, (0, 0), (1, 1), diagonal=True, cut_corners=brushed) for text in (".#/#.", ".#/..")
    )
    assert found == expected


def test_a_search_leaves_no_marks():
    grid = Grid.from_text("...\n.#.\n...").prepare()
    pairs = [((0, 0), (2, 2)), ((0, 0), (2, 2)), ((2, 2), (0, 0)), ((1, 0), (1, 0))]
    assert [search(grid.problem(*pair)).cost for pair in pairs] == [4, 4, 4, 0]
    assert grid.walls.sum() == 1


def test_listing_and_counting_go_by_single_steps():
    problem = Grid(walls=np.zeros((18, 18))).problem((0, 0), (17, 17))
    assert best_paths(problem).count == 2_333_606_220
    slanted = Grid(walls=np.zeros((4, 8)), diagonal=True).problem((0, 0), (3, 7))
    assert best_paths(slanted).count == math.comb(7, 3)
    small = Grid(costs=[[1, 2], [3, 4]]).problem((0, 0), (1, 1))
    assert [result.cost for result in solutions(small)] == [6, 7]
    assert dict(distances(small)) == {(0, 0): 0, (0, 1): 2, (1, 0): 3, (1, 1): 6}


def test_bounds_and_limits_hold_under_the_default_strategy():
    problem = Grid.from_text("S...\n.##.\n...G", diagonal=True).problem()
    assert [search(problem, max_depth=depth).status for depth in (4, 5)] == ["limit", "solved"]
    assert [search(problem, max_cost=most).status for most in (4.99, 5)] == ["limit", "solved"]
    assert search(problem, max_expansions=0).reason == "max_expansions"
    assert search(Grid(walls=np.zeros((4, 4)), diagonal=True).problem((0, 0), (3, 3)), max_cost=3 * ROOT_TWO)


def test_a_trace_shows_jump_points_unless_a_strategy_is_named():
    problem = Grid.from_text("S....G").problem()
    assert [step.node.state for step in search(problem, trace=True).trace] == [(0, 0), (0, 5)]
    assert [step.node.state for step in search(problem, "astar", trace=True).trace] == search(problem).path


@pytest.mark.parametrize("compile", [False, True])
def test_closest_is_the_nearest_cell_that_can_be_reached(compile):
    result = search(Grid.from_text("S...#.\n....#G\n....#.").problem(), compile=compile)
    assert (result.status, result.closest.state, result.closest.g) == ("unsolvable", (1, 3), 4)


def test_replace_drops_a_heuristic_that_no_longer_fits():
    problem = Grid.from_text("..S...G").problem()
    assert search(problem.replace(goal=(0, 0))).cost == 2
    assert search(problem.replace(goals=[[0, 0], (0, 6)])).path[-1] == (0, 0)
    assert search(problem.replace(starts=[(0, 0), (0, 5)])).cost == 1
    assert search(problem.replace(heuristic=lambda cell: 0)).cost == 4


@pytest.mark.parametrize(("strategy", "count"), [(None, 3), (None, 40), ("bidirectional", 3)])
def test_the_nearest_of_several_goals_in_both_engines(strategy, count):
    rng = random.Random(count)
    for _ in range(20):
        world = random_map(rng, PALETTES["digits"])
        grid, cells = world.grid(), world.open_cells()
        start, goals = rng.choice(cells), rng.choices(cells, k=count)
        costs, problem = world.distances(start), grid.problem(start, goals=goals)
        plain, compiled = (search(problem, strategy, compile=compile) for compile in (False, True))
        nearest = min(goals, key=costs.__getitem__) if compiled.path is None else compiled.path[-1]
        assert nearest in goals and (compiled.path, counts(compiled)) == (plain.path, counts(plain))
        world.check_best(compiled, start, nearest, min(costs[goal] for goal in goals))
