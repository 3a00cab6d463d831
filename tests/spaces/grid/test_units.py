"""Hexagons, volumes, wide units, turns and several goals, against Dijkstra on an explicit graph."""

import math
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

from rumbo import ProblemError, Search, best_paths, distances, search, solutions
from rumbo.analysis import check
from rumbo.spaces import Grid
from rumbo.spaces.grid import field
from tests.spaces.grid.explicit import World, change, random_world

KINDS = ["squares", "hexagons", "cubes"]
COSTS = (2, 0.5, 1, 7)


def told(result):
    return result.path, result.actions, result.cost, replace(result.stats, seconds=0, compiled=False)


@pytest.mark.parametrize(
    ("kind", "palette", "wrap", "size", "turn_cost", "goal_count"),
    [
        ("hexagons", (1,), False, 1, 0, 1),
        ("hexagons", COSTS, True, 1, 0, 3),
        ("hexagons", COSTS, False, 1, 1.5, 1),
        ("cubes", (1,), False, 1, 0, 1),
        ("cubes", COSTS, True, 1, 0, 1),
        ("cubes", (1,), False, 2, 0, 1),
        ("cubes", COSTS, True, 2, 0, 1),
        ("cubes", (1,), False, 1, 2, 2),
        ("squares", (1,), False, 1, 0, 3),
        ("squares", (1,), False, 1, 0, 40),
        ("squares", (1,), False, 2, 0, 1),
        ("squares", (1,), False, 3, 0, 2),
        ("squares", COSTS, True, 3, 0, 1),
        ("squares", (1,), False, 1, 0.001, 1),
        ("squares", (0, 1, 3), True, 2, 5, 1),
    ],
)
def test_both_engines_agree_with_dijkstra_before_and_after_changes(
    kind, palette, wrap, size, turn_cost, goal_count
):
    rng, solved = random.Random(kind + str(size)), 0
    for _ in range(8 if kind == "cubes" else 16):
        world = random_world(rng, kind, palette, wrap, walled=0.04 if size > 1 else None)
        grid = world.grid()
        for _ in range(3 if min(grid.shape) >= size else 0):
            if cells := sorted(world.standing(size)):
                start, goals = rng.choice(cells), rng.choices(cells, k=goal_count)
                ends = {"goal": goals[0]} if goal_count == 1 else {"goals": goals}
                problem = grid.problem(start, **ends, size=size, turn_cost=turn_cost)
                plain = search(problem, compile=False)
                costs = world.costs_from(start, size, turn_cost)
                world.check(plain, start, goals, costs, world.steps(size), turn_cost)
                if grid.cells.uniform == (
                    len(palette) == 1
                ):  # Each other kind of map would be compiled anew.
                    assert told(search(problem, compile=True)) == told(plain)
                solved += bool(plain)
            change(rng, world, grid, palette)
    assert solved >= 5


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("strategy", ["ucs", "bidirectional", "listed", "replaced", "distances"])
def test_other_searches_pay_for_turns_too(kind, strategy, never_woven):
    rng = random.Random(kind + strategy)
    for wrap, turn_cost in [(False, 0), (True, 0), (False, 3), (True, 0.25)] * 2:
        world = random_world(rng, kind, (1, 2), wrap, walled=0.3)
        start, goal = rng.choices(sorted(world.standing()), k=2)
        problem, costs = (
            world.grid().problem(start, goal, turn_cost=turn_cost),
            world.costs_from(start, 1, turn_cost),
        )
        if strategy == "distances":
            found = distances(problem, compile=False)
            assert dict(found) == pytest.approx(costs)
            assert len(found) == len(list(found.items())) == len(costs)
            continue
        if strategy == "listed":
            result = next(solutions(problem, compile=False), None) or search(problem, compile=False)
        elif strategy == "replaced":
            result = search(problem.replace(show=str), compile=False)
        else:
            result = search(problem, strategy, compile=False)
        world.check(result, start, [goal], costs, world.steps(), turn_cost)


@pytest.mark.parametrize("kind", KINDS)
def test_the_estimate_is_the_cost_on_open_ground(kind):
    rng = random.Random(kind)
    for wrap in [False, True] * 6:
        world = random_world(rng, kind, wrap=wrap, walled=1e-9)
        goal = rng.choice(sorted(world.standing()))
        problem, costs = world.grid().problem(goal, goal), world.costs_to([goal])
        assert {cell: problem.heuristic(cell) for cell in costs} == pytest.approx(costs)


def test_a_small_turn_cost_picks_the_straightest_of_equal_paths():
    grid = Grid(walls=np.zeros((6, 9)))
    result = search(grid.problem((0, 0), (5, 8), turn_cost=1))
    assert (result.cost, type(result.cost)) == (14, int)
    assert {type(cell) for cell in result.path} == {tuple}
    assert best_paths(grid.problem((0, 0), (5, 8), turn_cost=0.001)).count == 2
    assert check(grid.problem((0, 0), (5, 8), turn_cost=1)).admissible.holds


def test_a_kept_search_tells_a_whole_turn_cost_from_a_float():
    grid = Grid(walls=np.zeros((2, 2)))
    costs = [search(grid.problem((0, 0), (1, 1), turn_cost=cost), compile=True).cost for cost in (1, 1.0, 2)]
    assert list(map(repr, costs)) == ["3", "3.0", "4"]


def test_jumps_stop_at_each_of_several_goals_and_forget_them():
    rng = random.Random(1)
    for rules in ({}, {"diagonal": True}, {"diagonal": True, "cut_corners": 2}):
        world = World(np.where(np.random.default_rng(3).random((5, 330)) < 0.01, math.inf, 1), **rules)
        grid, cells, steps = world.grid(), sorted(world.standing()), world.steps()
        costs = world.costs_from(cells[0])
        for count in [0, 1, 2, 3, 50] * 4:
            goals = rng.choices(cells, k=count)
            result = search(grid.problem(cells[0], goals=goals), compile=True)
            world.check(result, cells[0], goals, costs, steps)
            assert result.strategy.name == "jps"


@pytest.mark.parametrize(
    ("shape", "rules"),
    [
        ((600, 451), {"hexagonal": "even-q", "size": 1}),
        ((600, 451), {"hexagonal": "odd-r", "wrap": True, "size": 1}),
        ((600, 451), {"diagonal": True, "size": 5}),
        ((40, 70, 90), {"diagonal": True, "cut_corners": 1, "wrap": True, "size": 3}),
    ],
)
def test_scattered_changes_on_a_large_map_leave_the_tables_as_new(shape, rules):
    rng, size = np.random.default_rng(1), rules.pop("size")
    grid = Grid(walls=rng.random(shape) < 0.01, **rules)
    cell = tuple(side // 2 for side in shape)
    grid[tuple(slice(at, at + size) for at in cell)] = 1
    unit = grid.problem(cell, cell, size=size).unit
    grid.floor_of(unit)
    for where in [
        *rng.integers(0, shape, (12, len(shape))).tolist(),
        [0] * len(shape),
        np.subtract(shape, 1),
    ]:
        grid[where] = 1 if grid[where] == math.inf else math.inf
    kept, fresh = grid.floor_of(unit), Grid(walls=grid.walls, **rules).floor_of(unit)
    inside = np.pad(np.ones(shape, bool), 1).ravel()
    assert (np.asarray(kept.moves)[inside] == np.asarray(fresh.moves)[inside]).all()


@pytest.mark.parametrize("kind", KINDS)
def test_nearest_leads_to_the_closest_cell_that_can_be_reached(kind, never_woven):
    rng = random.Random(kind)
    for wrap, size in [(False, 1), (True, 1), (False, 1 if kind == "hexagons" else 2)] * 4:
        world = random_world(rng, kind, (1, 3), wrap, walled=0.45 if size == 1 else 0.08)
        grid, shape = world.grid(), world.costs.shape
        if not (cells := sorted(world.standing(size))):
            continue
        start, wanted = rng.choice(cells), rng.choices(list(np.ndindex(shape)), k=rng.choice([1, 1, 2]))
        problem = grid.problem(start, goals=wanted, size=size, nearest=True)
        laps = np.multiply(list(np.ndindex((3,) * len(shape))), shape) - shape if wrap else [0]
        points = [world.centre(tuple(np.add(goal, lap).tolist())) for goal in wanted for lap in laps]
        for strategy in (None, "ucs", None):
            if start not in world.standing(size):
                break
            costs = world.costs_from(start, size)
            far = {cell: min(math.dist(world.centre(cell), point) for point in points) for cell in costs}
            goals = [cell for cell in far if far[cell] < min(far.values()) + 1e-9]
            world.check(search(problem, strategy), start, goals, costs, world.steps(size))
            change(rng, world, grid, (1, 3))


@pytest.mark.parametrize("strategy", [None, "astar", "bfs"])
def test_limits_and_compile_hold_while_the_nearest_cell_is_chosen(strategy, monkeypatch):
    costs = np.random.default_rng(0).integers(1, 5, (30, 30)).astype(float)
    costs[:, 20] = math.inf
    expected = search(Grid(costs=costs).problem((0, 0), (9, 19)), strategy)
    problem = Grid(costs=costs).problem((0, 0), (9, 25), nearest=True)
    engines, engine_for = [], field._engine_for
    monkeypatch.setattr(field, "_engine_for", lambda *given: engines.append(given[1]) or engine_for(*given))

    stopped = search(problem, strategy, max_expansions=10)
    assert (stopped.status, stopped.reason, engines) == ("limit", "max_expansions", [])
    sliced = Search(problem, strategy, max_expansions=50, compile=False)
    result = next(result for _ in range(100) if (result := sliced.run()).status != "limit")
    assert (result.path[-1], result.cost, engines) == ((9, 19), expected.cost, [False])
    assert search(stopped.problem, strategy).path[-1] == (9, 19)
    assert search(pickle.loads(pickle.dumps(stopped.problem))).path[-1] == (9, 19)


@pytest.mark.parametrize("cut_corners", range(7))
def test_a_step_through_a_cube_brushes_up_to_six_walls(cut_corners):
    brushed = list(np.ndindex(2, 2, 2))[1:-1]
    for count in range(7):
        walls = np.zeros((2, 2, 2), bool)
        for cell in brushed[:count]:
            walls[cell] = True
        result = search(
            Grid(walls=walls, diagonal=True, cut_corners=cut_corners).problem((0, 0, 0), (1, 1, 1))
        )
        assert (result.path == [(0, 0, 0), (1, 1, 1)]) == (count <= cut_corners)


def test_a_goal_on_a_wall_names_the_option():
    grid = Grid.from_text(["..###", "..###"])
    with pytest.raises(ProblemError, match=r"on a wall.*nearest"):
        grid.problem((0, 0), (1, 4))
    problem = pickle.loads(pickle.dumps(grid.problem((0, 0), (1, 4), nearest=True)))
    assert search(problem, max_seconds=60).path[-1] == (1, 1)
    assert search(problem.replace(goal=(0, 4))).path == [(0, 0), (0, 1)]
    assert search(grid.problem((0, 0), (1, 4), nearest=True, any_angle=True)).path == [(0, 0), (1, 1)]


def test_every_kind_of_problem_pickles_and_keeps_its_unit():
    walls = np.zeros((3, 4, 5))
    hexagons = Grid.from_text(["S..", ".#.", "..G"], hexagonal="even-q")
    for problem in (
        Grid(walls=walls, diagonal=True, wrap=True).problem((0, 0, 0), (1, 2, 2), size=2, turn_cost=1),
        Grid(walls=walls).problem((0, 0, 0), goals=[(1, 2, 3)], any_angle=True),
        hexagons.problem(turn_cost=0.5),
    ):
        result = search(problem, compile=False)
        for twin in (pickle.loads(pickle.dumps(problem)), problem.replace(start=problem.start)):
            assert told(search(twin, compile=False)) == told(result)
        assert told(pickle.loads(pickle.dumps(result))) == told(result)


@pytest.mark.parametrize(
    ("shape", "rules", "unit", "message"),
    [
        ((4, 4), {"hexagonal": True}, {}, "odd-r, even-r"),
        ((4, 4), {"hexagonal": "odd-r", "diagonal": True}, {}, "diagonal .* hexagonal"),
        ((4, 4), {"hexagonal": "odd-r", "cut_corners": 1}, {}, "cut_corners .* hexagonal"),
        ((3, 4), {"hexagonal": "odd-r", "wrap": True}, {}, "wrap .* even number of rows"),
        ((4, 3), {"hexagonal": "even-q", "wrap": True}, {}, "wrap .* even number of columns"),
        ((4, 4, 4), {"hexagonal": "odd-r"}, {}, "hexagonal grid has 2 dimensions"),
        ((2, 2, 2, 2), {}, {}, "3 for a volume"),
        ((4, 4), {"hexagonal": "odd-r"}, {"size": 2}, "size .* hexagonal"),
        ((4, 4), {"hexagonal": "odd-r"}, {"any_angle": True}, "any_angle .* hexagonal"),
        ((4, 4), {"wrap": True}, {"any_angle": True}, "any_angle .* wrap"),
        ((4, 4), {}, {"any_angle": True, "turn_cost": 1}, "any_angle .* turn_cost"),
        ((4, 4), {}, {"any_angle": "yes"}, "True or False"),
        ((4, 4), {}, {"nearest": "yes"}, "True or False"),
        ((4, 4), {}, {"size": 0}, "whole number from 1"),
        ((4, 4), {}, {"size": 1.5}, "whole number from 1"),
        ((4, 4), {}, {"size": 10**30}, "does not fit on a grid"),
        ((4, 4), {}, {"size": 4}, r"does not fit at the goal \(1, 1\)"),
        ((4, 4), {}, {"turn_cost": -1}, "turn_cost must be from 0"),
        ((4, 4), {}, {"turn_cost": math.inf}, "turn_cost must be from 0"),
        ((4, 4), {}, {"turn_cost": math.nan}, "turn_cost is NaN"),
        ((4, 4), {}, {"turn_cost": "1"}, "turn_cost .* not a number"),
        ((4, 4, 4), {}, {}, r"\(layer, row, column\)"),
    ],
)
def test_what_makes_no_sense_is_refused_by_name(shape, rules, unit, message):
    with pytest.raises(ProblemError, match=message):
        Grid(walls=np.zeros(shape), **rules).problem((0, 0), (1, 1), **unit)


def test_volumes_from_lists():
    assert repr(search(Grid(costs=[[[1, 2]], [[math.inf, 3]]]).problem((0, 0, 0), (1, 0, 1))).cost) == "5"
    with pytest.raises(ProblemError, match="ragged: row 0 of layer 1"):
        Grid(walls=[[[0, 0]], [[0]]])
    with pytest.raises(ProblemError, match=r"\(1, 0, 1\).*negative"):
        Grid(costs=[[[1, 2]], [[1, -3]]])
    with pytest.raises(ProblemError, match="layers 0 to 1"):
        Grid(costs=[[[1, 2]], [[1, 3]]]).problem((0, 0, 0), (2, 0, 0))


def test_the_kept_agenda_keeps_its_order_as_costs_grow_and_cease_to_be_whole():
    grid = Grid(costs=np.random.default_rng(1).integers(1, 3, (6, 8, 10)).astype(float))
    problem = grid.problem((0, 0, 0), (5, 7, 9))
    for cost in (2, 7, 64, 10**6, 2.5):
        grid[:, :, 4] = cost
        assert told(search(problem, compile=True)) == told(search(problem, compile=False))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("turn_cost", [0, 2])
def test_distances_backward_are_those_of_a_search_from_each_cell(kind, turn_cost):
    rng = random.Random(kind)
    for wrap in (False, True):
        world = random_world(rng, kind, (1, 3), wrap, walled=0.3)
        cells = sorted(world.standing())
        goal = rng.choice(cells)
        problem = world.grid().problem(cells[0], goal, turn_cost=turn_cost)
        found = distances(problem, backward=True, compile=False)
        for cell in rng.choices(cells, k=3):
            assert found.get(cell) == pytest.approx(world.costs_from(cell, 1, turn_cost).get(goal))
            assert cell not in found or (found.path(cell)[0], found.path(cell)[-1]) == (cell, goal)
