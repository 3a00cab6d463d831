"""Grids: each query through the Python call, path included, beside the C and C++ bindings.

The peers are `pip install nano-astar w9-pathfinding tcod`. An answer is the cost of each path returned,
added up here from its cells.
"""

import math
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Counted, Job, Timing, command, timed
from benchmarks.inputs import called, data_file
from rumbo import search
from rumbo.spaces import Grid, read_grid, read_scenarios

MAPS = "arena Berlin_0_256 den520d brc202d 16room_000 random512-10-0 maze512-8-0 Berlin_0_1024".split()  # noqa: SIM905
QUERIES = 40


# Each case gives the costs, whether steps may be diagonal, and the pairs.


def moving_ai(name, diagonal):
    scenarios = read_scenarios(data_file(f"grids/{name}.map.scen"))
    chosen = (scenarios[(2 * at + 1) * len(scenarios) // (2 * QUERIES)] for at in range(QUERIES))
    return (
        read_grid(data_file(f"grids/{name}.map")).costs,
        diagonal,
        [(one.start, one.goal) for one in chosen],
    )


def random_costs(size, kind, diagonal, count=10):
    random = np.random.default_rng(1)
    costs = random.integers(1, 10, (size, size)) if kind is int else random.uniform(1, 10, (size, size))
    pairs = random.integers(0, size, (count, 2, 2)).tolist()
    return costs, diagonal, [(tuple(start), tuple(goal)) for start, goal in pairs]


def scattered(size, share, diagonal, count=20):
    from scipy.ndimage import label

    random = np.random.default_rng(1)
    walls = random.random((size, size)) < share
    regions = label(~walls)[0]
    connected = np.argwhere(regions == np.bincount(regions[~walls]).argmax())
    pairs = random.choice(connected, (count, 2)).tolist()
    return np.where(walls, math.inf, 1), diagonal, [(tuple(start), tuple(goal)) for start, goal in pairs]


def short_trips(size):
    costs = np.ones((size, size), np.float32)
    costs[::16, ::16] = math.inf
    places = (16 * np.random.default_rng(1).integers(0, size // 16 - 1, (5, 2))).tolist()
    return costs, True, [((row + 3, column + 2), (row + 21, column + 13)) for row, column in places]


# Each solver gives a function from two cells to the path.


def rumbo(costs, diagonal):
    uniform = np.isin(costs, (1, math.inf)).all()
    grid = Grid(walls=np.isinf(costs), diagonal=diagonal) if uniform else Grid(costs=costs, diagonal=diagonal)
    grid.prepare()
    return lambda start, goal: search(grid.problem(start, goal)).path


def nano_astar(costs, diagonal):
    from nano_astar import astar

    walls, heuristic = np.isinf(costs).astype(np.uint8), "octile" if diagonal else "manhattan"
    return lambda start, goal: astar(walls, start, goal, heuristic, diagonal)[0]


def w9(algorithm, costs, diagonal):
    from w9_pathfinding import envs, pf

    rule = envs.DiagonalMovement.only_when_no_obstacle if diagonal else envs.DiagonalMovement.never
    weights = np.where(np.isinf(costs), -1, costs).T.tolist()  # its cells are (x, y)
    grid = envs.Grid(weights, diagonal_movement=rule, diagonal_movement_cost_multiplier=math.sqrt(2))
    return getattr(pf, algorithm)(grid).find_path


def tcod(costs, diagonal):
    from tcod.path import AStar

    finder = AStar(np.where(np.isinf(costs), 0, costs).astype(np.float32), math.sqrt(2) if diagonal else 0)
    return lambda start, goal: [start, *finder.get_path(*start, *goal)]


def queries(solver, case, checked=True):
    costs, diagonal, pairs = case()
    solve = solver(costs, diagonal)
    solve(*pairs[0])

    def every_pair():
        for start, goal in pairs:
            solve(start, goal)

    seconds = timed(every_pair).seconds
    if seconds < 0.1:
        seconds = timed(every_pair, min(50, int(0.2 / seconds))).seconds
    answer = [path_cost(costs, solve(*pair)) for pair in pairs[:: len(pairs) // 5]]
    return Timing(seconds, answer if checked else None, len(pairs))


def path_cost(costs, path):
    cells = np.asarray(path)
    return float(np.hypot(*np.diff(cells, axis=0).T) @ costs[cells[1:, 0], cells[1:, 1]])


def job(name, case, uniform, with_tcod):
    entries = {"Rumbo": partial(queries, rumbo, case)}
    if uniform:
        entries["nano-astar"] = partial(queries, nano_astar, case)
    for algorithm in ("AStar", "BiAStar"):
        entries[f"w9-pathfinding {algorithm}"] = partial(queries, partial(w9, algorithm), case)
    if with_tcod:
        entries["tcod, paths not checked"] = partial(queries, tcod, case, checked=False)
    return Job(name, entries, tolerance=1e-6)


def nearest_goal(name, count, solver=None):
    """Ten starts, and the same goals for each. A peer is asked for each goal in turn."""
    costs, diagonal, pairs = moving_ai(name, True)
    starts, goals = [start for start, _ in pairs[-10:]], [goal for _, goal in pairs[-count:]]
    if solver is None:
        grid = read_grid(data_file(f"grids/{name}.map")).prepare()
        return timed(lambda: [search(grid.problem(start, goals=goals)).cost for start in starts], 3)
    solve = solver(costs, diagonal)
    return timed(lambda: [min(path_cost(costs, solve(start, goal)) for goal in goals) for start in starts], 3)


def first_answer(name):
    """From the file to a compiled answer, in a process that has loaded nothing of the compiled engine."""
    ((start, goal), *_) = moving_ai(name, True)[2]
    return timed(
        lambda: search(read_grid(data_file(f"grids/{name}.map")).prepare().problem(start, goal)).cost
    )


def change_and_query(name):
    grid = read_grid(data_file(f"grids/{name}.map")).prepare()
    start, *cells = np.argwhere(~grid.walls)[::1000].tolist()

    def each():
        for cell in cells:
            grid[cell] = math.inf
            search(grid.problem(start, start))
        return Counted(None, len(cells))

    return timed(each)


def small_maze():
    with tempfile.TemporaryDirectory() as folder:
        maze = Path(folder, "maze.txt")
        maze.write_text("S..#....\n.#.#.##.\n.#...#.G\n")
        return command("python", "-m", "rumbo", "solve", maze)


def jobs():
    for name in MAPS:  # tcod cannot forbid cutting corners
        yield job(f"{called(name)}, 8 neighbours", partial(moving_ai, name, True), True, False)
    for name in ("arena", "den520d", "random512-10-0"):
        yield job(f"{called(name)}, 4 neighbours", partial(moving_ai, name, False), True, True)
    for share, diagonal in ((0.01, False), (0.01, True), (0.3, False), (0.3, True)):
        name = f"512×512 with {share:.0%} walls, {8 if diagonal else 4} neighbours"
        yield job(name, partial(scattered, 512, share, diagonal), True, not diagonal)
    for size, kind, diagonal in ((32, int, False), (512, int, False), (512, int, True), (512, float, False)):
        name = f"{size}×{size} of {kind.__name__} costs, {8 if diagonal else 4} neighbours"
        yield job(name, partial(random_costs, size, kind, diagonal), False, True)
    yield job("short trips on 2048×2048", partial(short_trips, 2048), True, False)
    for name, count in (("arena", 3), ("brc202d", 3), ("brc202d", 40)):
        solvers = {"Rumbo": None, "nano-astar": nano_astar, "w9-pathfinding": partial(w9, "AStar")}
        entries = {peer: partial(nearest_goal, name, count, solver) for peer, solver in solvers.items()}
        yield Job(f"nearest of {count} goals on {called(name)}", entries, tolerance=1e-6)
    yield Job(
        "read and prepare " + called("Berlin_0_1024"), {"Rumbo": partial(first_answer, "Berlin_0_1024")}
    )
    yield Job(
        "change a cell of " + called("Berlin_0_1024"), {"Rumbo": partial(change_and_query, "Berlin_0_1024")}
    )
    yield Job("a small maze from the command line", {"Rumbo": small_maze})
