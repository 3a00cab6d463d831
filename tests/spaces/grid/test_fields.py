import math
import pickle
import random
from itertools import pairwise

import numpy as np
import pytest

from rumbo import ProblemError
from rumbo.spaces import Grid
from tests.spaces.grid.explicit import World, change, random_world

PALETTES = [(1,), (1, 2, 9), (0, 0.5, 1), (1e-9, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1e9, 1e280)]


def check_field(field, world, goals, size=1):
    costs, steps = world.costs_to(goals, size), world.steps(size)
    for cell in np.ndindex(world.costs.shape):
        following = tuple(field.next_cells[cell])
        assert math.isclose(field.costs[cell], costs.get(cell, math.inf), rel_tol=1e-12)
        if cell not in costs:
            assert (field.path(cell), field.action(cell), set(following)) == (None, None, {-1})
        elif cell in goals:
            assert (field.path(cell), field.action(cell), following) == ([cell], None, cell)
        else:
            path = field.path(cell)
            taken = [steps[one][field.action(one)] for one in path[:-1]]
            assert [(one, to) for one, (to, _) in zip(path, taken, strict=False)] == list(pairwise(path))
            assert (path[0], path[1]) == (cell, following) and path[-1] in goals
            assert math.isclose(sum(cost for _, cost in taken), field.cost(cell), rel_tol=1e-12)


@pytest.mark.parametrize("kind", ["squares", "hexagons", "cubes"])
@pytest.mark.parametrize("wrap", [False, True])
def test_fields_agree_with_dijkstra_before_and_after_changes(kind, wrap):
    rng = random.Random(kind)
    for palette in PALETTES * 3:
        world = random_world(rng, kind, palette, wrap)
        grid = world.grid()
        for size in (1, 1, 1 if kind == "hexagons" else 2):
            if min(grid.shape) >= size and (cells := sorted(world.standing(size))):
                goals = rng.choices(cells, k=rng.choice([1, 3]))
                field = grid.field(goals, size=size, compile=False)
                check_field(field, world, goals, size)
                if not grid.cells.uniform:
                    compiled = grid.field(goals, size=size, compile=True)
                    assert (compiled.costs == field.costs).all()
                    assert (compiled.next_cells == field.next_cells).all()
            change(rng, world, grid, palette)


@pytest.mark.parametrize("palette", PALETTES)
def test_costs_that_go_round_the_ring_of_slots(palette):
    world = World(np.random.default_rng(1).choice(palette, (4, 400)), diagonal=True)
    field, costs = world.grid().field([(0, 0)], compile=True), world.costs_to([(0, 0)])
    assert {cell: field.costs[cell] for cell in costs} == pytest.approx(costs, rel=1e-12)


def test_a_large_field_is_compiled_unasked():
    field = Grid(walls=np.zeros((400, 400))).field((0, 0))
    assert field.compiled
    assert (field.costs == np.add.outer(range(400), range(400))).all()


def test_a_field_stays_as_it_was_made_and_pickles():
    grid = Grid.from_text(["G..", "..G"])
    field = grid.field()
    grid[0, 1] = math.inf
    for same in (field, pickle.loads(pickle.dumps(field))):
        assert same.costs.tolist() == [[0, 1, 1], [1, 1, 0]]
        assert same.path((0, 1)) == [(0, 1), (0, 0)]
    assert np.isinf(grid.field([]).costs).all()


@pytest.mark.parametrize(
    ("goals", "message"),
    [
        ([(0, 1)], "on a wall"),
        ([(5, 5)], "off the map"),
        ((5, 5), "off the map"),
        (None, "marks none"),
        (3, "a list"),
    ],
)
def test_bad_goals(goals, message):
    with pytest.raises(ProblemError, match=message):
        Grid.from_text([".#"]).field(goals)
