"""Hexagons, volumes, fields and several goals, beside w9-pathfinding, tcod, SciPy and nano-astar.

Every map is made up from a seed. A query goes through the Python call, path included. An answer is the cost of
each path returned, added up here from its cells.
"""

import math
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.harness import Counted, Job, command, timed
from rumbo import search
from rumbo.spaces import Grid


def made_up(shape, walled, highest, count):
    """Costs, and pairs of cells that are joined even without diagonal steps."""
    from scipy.ndimage import label

    random = np.random.default_rng(1)
    walls = random.random(shape) < walled
    is_whole = isinstance(highest, int)
    costs = random.integers(1, highest + 1, shape) if is_whole else random.uniform(1, highest, shape)
    costs = np.where(walls, math.inf, costs)
    regions = label(costs < math.inf)[0]
    connected = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
    return costs, [tuple(map(tuple, pair)) for pair in random.choice(connected, (count, 2)).tolist()]


def grid_of(costs, **rules):
    if np.isin(costs, (1, math.inf)).all():
        return Grid(walls=np.isinf(costs), **rules)
    return Grid(costs=costs, **rules)


def repeated(action, count):
    """The best time of the action, which is run more often if it is short."""
    action()
    seconds = timed(action).seconds
    return timed(lambda: Counted(action(), count), max(2, min(30, int(0.2 / seconds))))


# Queries. Each solver gives a function from two cells to the path.


def rumbo(costs, unit=None, **rules):
    unit = unit or {}
    grid = grid_of(costs, **rules).prepare(**unit)
    if unit:
        return lambda start, goal: search(grid.problem(start, goal, **unit)).path
    return lambda start, goal: search(grid.problem(start, goal)).path


def w9(algorithm, costs, hexagonal=None):
    from w9_pathfinding import envs, pf

    # Its cells are (x, y), so it gets the map transposed, in which shifted rows are shifted columns.
    weights = np.where(np.isinf(costs), -1, costs).T.tolist()
    grid = envs.HexGrid(weights, layout=envs.HexLayout.odd_q) if hexagonal else envs.Grid3D(weights)
    return getattr(pf, algorithm)(grid).find_path


def queries(solver, case):
    costs, pairs = case()
    solve = solver(costs)

    def every_pair():
        for start, goal in pairs:
            solve(start, goal)

    timing = repeated(every_pair, len(pairs))
    timing.answer = [float(sum(costs[tuple(cell)] for cell in solve(*pair)[1:])) for pair in pairs]
    return timing


def query_job(name, case, **rules):
    entries = {"Rumbo": partial(queries, partial(rumbo, **rules), case)}
    for algorithm in ("AStar", "BiAStar"):
        entries[f"w9-pathfinding {algorithm}"] = partial(queries, partial(w9, algorithm, **rules), case)
    return Job(name, entries)


# Fields. Each solver gives a function from the goal to the array of costs.


def rumbo_field(costs, diagonal):
    grid = grid_of(costs, diagonal=diagonal, cut_corners=2 * diagonal)  # tcod always cuts corners
    return lambda goal: grid.field([goal]).costs


def scipy_field(costs, diagonal):
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    numbers, padded = np.arange(costs.size, dtype=np.int32).reshape(costs.shape), np.pad(costs < math.inf, 1)
    edges = []
    for down, right in product((-1, 0, 1), repeat=2):
        if abs(down) + abs(right) in (1, 1 + diagonal):
            tails = numbers[(padded & np.roll(padded, (-down, -right), (0, 1)))[1:-1, 1:-1]]
            edges.append(
                (tails, tails + down * costs.shape[1] + right, costs.flat[tails] * math.hypot(down, right))
            )
    tails, heads, weights = map(np.concatenate, zip(*edges, strict=True))
    backwards = csr_array((weights, (tails, heads)), (costs.size,) * 2)
    return lambda goal: dijkstra(backwards, indices=numbers[goal], return_predecessors=True)[0]


def tcod_field(costs, diagonal):
    from tcod.path import dijkstra2d, maxarray

    whole = np.where(np.isinf(costs), 0, costs).astype(np.int32)

    def solve(goal):
        far = maxarray(costs.shape)
        far[goal] = 0
        return dijkstra2d(far, whole, *((70, 99) if diagonal else (1, None)), out=far)

    return solve


def fields(solver, case, diagonal):
    costs, ((_, goal), *_) = case()
    solve = solver(costs, diagonal)
    timing = repeated(lambda: solve(goal), 1)
    # tcod pays for the cells that a path leaves, and rounds the diagonal, so its costs are not compared.
    timing.answer = None if solver is tcod_field else float(timing.answer[np.isfinite(timing.answer)].sum())
    return timing


def field_job(name, case, diagonal):
    solvers = {"Rumbo": rumbo_field, "SciPy": scipy_field, "tcod, costs not checked": tcod_field}
    return Job(name, {peer: partial(fields, solver, case, diagonal) for peer, solver in solvers.items()})


def nearest_goal(solver, case, count):
    """The same goals for each start. A peer is asked for each goal in turn, and gives its cost."""
    costs, pairs = case()
    starts, goals = [start for start, _ in pairs], [goal for _, goal in pairs[:count]]
    if solver == "Rumbo":
        grid = grid_of(costs, diagonal=True).prepare()
        return repeated(lambda: [search(grid.problem(at, goals=goals)).cost for at in starts], len(starts))
    from nano_astar import astar

    walls = np.isinf(costs).astype(np.uint8)
    return repeated(
        lambda: [min(astar(walls, at, goal, "octile", True)[1] for goal in goals) for at in starts],
        len(starts),
    )


def unit_queries(case, unit):
    costs, pairs = case()
    for cell in np.reshape(pairs, (-1, costs.ndim)):
        costs[tuple(slice(at, at + unit.get("size", 1)) for at in cell)] = 1
    solve = rumbo(np.pad(costs, (0, 2), constant_values=1), unit, diagonal=True)
    return repeated(lambda: [solve(*pair) for pair in pairs] and None, len(pairs))


def from_the_command(case, verb, *options):
    costs, ((start, goal), *_) = case()
    start, goal = (",".join(map(str, cell)) for cell in (start, goal))
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "map.npy"), np.isinf(costs))
        return command(
            "python", "-m", "rumbo", verb, file, "--start", start, "--goal", goal, *options, repeat=3
        )


def jobs():
    for side, walled, highest in ((512, 0.2, 1), (512, 0.1, 9), (512, 0.1, 9.5), (48, 0.2, 1)):
        ground = f"{walled:.0%} walls" + (f", costs 1 to {highest}" if highest > 1 else "")
        count = 10 if side > 100 else 100
        yield query_job(
            f"hexagons, {side}², {ground}",
            partial(made_up, (side, side), walled, highest, count),
            hexagonal="odd-r",
        )
        side = 64 if side > 100 else 16
        yield query_job(f"volume, {side}³, {ground}", partial(made_up, (side,) * 3, walled, highest, count))
    for highest, diagonal in product((1, 9), (False, True)):
        name = f"field, 512², 20% walls, costs up to {highest}, {8 if diagonal else 4} neighbours"
        yield field_job(name, partial(made_up, (512, 512), 0.2, highest, 1), diagonal)
    for count in (2, 3, 10):
        case = partial(made_up, (48, 48), 0.1, 1, 50)
        entries = {peer: partial(nearest_goal, peer, case, count) for peer in ("Rumbo", "nano-astar")}
        yield Job(f"nearest of {count} goals, 48², 10% walls", entries, tolerance=1e-6)
    case = partial(made_up, (512, 512), 0.03, 1, 10)
    for name, unit in (("size", 3), ("turn_cost", 0.5), ("any_angle", True)):
        yield Job(f"{name}={unit}, 512², 3% walls", {"Rumbo": partial(unit_queries, case, {name: unit})})
    volume = partial(made_up, (64, 64, 64), 0.2, 1, 10)
    yield Job("26 neighbours, 64³, 20% walls", {"Rumbo": partial(unit_queries, volume, {})})
    for name, entry in {
        "a volume of 64³": partial(from_the_command, volume, "solve"),
        "hexagons of 512²": partial(from_the_command, case, "solve", "--hexagonal", "odd-r"),
        "a field of 512²": partial(from_the_command, case, "field"),
    }.items():
        yield Job(f"the command: {name}", {"Rumbo": entry})
