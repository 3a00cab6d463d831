import math
import random
from itertools import pairwise

import numpy as np
import pytest

from rumbo import ProblemError, best_paths, search
from rumbo.spaces import Grid
from tests.spaces.grid.explicit import World, change, random_world, shortest
from tests.spaces.grid.test_units import told


@pytest.mark.parametrize(
    ("kind", "size", "goal_count"), [("squares", 1, 1), ("squares", 2, 1), ("squares", 1, 3), ("cubes", 1, 1)]
)
def test_lines_against_the_visibility_graph_before_and_after_changes(kind, size, goal_count):
    rng, bent = random.Random(kind), 0
    for palette in [(1,), (1,), (0.3,)] * (3 if kind == "cubes" else 7):
        world = random_world(rng, kind, palette, walled=0.25 if size == 1 else 0.06)
        grid = world.grid()
        for _ in range(2):
            lines, cells = world.lines(size), sorted(world.standing(size))
            for start in rng.choices(cells, k=3) if cells else ():
                goals = rng.choices(cells, k=goal_count)
                ends = {"goal": goals[0]} if goal_count == 1 else {"goals": goals}
                problem = grid.problem(start, **ends, size=size, any_angle=True)
                costs = shortest([(*line, cost) for line, cost in lines.items()], [start])
                best = min(costs.get(goal, math.inf) for goal in goals)
                quick, exact = search(problem, compile=False), search(problem, "astar", compile=False)
                kept = search(problem, compile=True)
                assert (told(kept), kept.optimal, kept.bound) == (told(quick), quick.optimal, quick.bound)
                if best == math.inf:
                    assert quick.status == exact.status == "unsolvable"
                    continue
                for result in (quick, exact):
                    assert result.path[0] == start and result.path[-1] in goals
                    assert result.cost == pytest.approx(sum(lines[line] for line in pairwise(result.path)))
                    assert result.bound <= best + 1e-9
                    assert not result.optimal or result.cost == pytest.approx(best)
                by_steps = World(world.costs, True, False, min(world.cut_corners, 1)).costs_from(start, size)
                assert quick.cost <= min(by_steps.get(goal, math.inf) for goal in goals) + 1e-9
                assert exact.optimal
                assert quick.optimal or goal_count > 1 or (start, goals[0]) not in lines
                bent += len(quick.path) > 2
            change(rng, world, grid, palette)
    assert bent


@pytest.mark.parametrize("strategy", [None, "astar", "bidirectional"])
def test_the_general_loop_compiles_to_the_same_lines(strategy):
    grid = Grid.from_text(["S..#....", ".#.#.##.", ".#...#.G"], diagonal=True, cut_corners=1)
    fast, slow = (
        search(grid.problem(any_angle=True), strategy, max_cost=99, compile=on) for on in (True, False)
    )
    assert fast.stats.compiled and told(fast) == told(slow)
    assert [tuple(step) for step in np.diff(fast.path, axis=0)] == fast.actions


@pytest.mark.parametrize(("brushed", "expected"), [(0, 2), (1, math.sqrt(2)), (2, math.sqrt(2))])
def test_a_line_brushes_a_corner_by_the_rule_and_never_squeezes(brushed, expected):
    one, two = (Grid.from_text([".#", row], diagonal=True, cut_corners=brushed) for row in ("..", "#."))
    assert search(one.problem((0, 0), (1, 1), any_angle=True)).cost == expected
    assert search(two.problem((0, 0), (1, 1), any_angle=True)).status == "unsolvable"


def test_a_bound_on_the_cost_proves_nothing_of_the_lines_not_tried():
    problem = Grid.from_text(["S#G", ".#.", "..."]).problem(any_angle=True)
    result = search(problem, max_cost=5)
    assert (result.status, result.bound) == ("gave_up", 2)
    assert best_paths(problem).cost == 6


def test_costs_that_come_to_differ_are_refused():
    grid = Grid(walls=np.zeros((3, 3)))
    problem = grid.problem((0, 0), (2, 1), any_angle=True)
    assert search(problem, compile=True).path == [(0, 0), (2, 1)]
    grid[1, 1] = 5
    with pytest.raises(ProblemError, match=r"any_angle .* costs that differ"):
        search(problem)


def test_trying_every_line_is_refused_on_a_large_map():
    problem = Grid(walls=np.zeros((300, 300))).problem((0, 0), (299, 7), any_angle=True)
    assert search(problem, compile=False).optimal
    with pytest.raises(ProblemError, match="at most 16,384 cells"):
        search(problem, "astar")
