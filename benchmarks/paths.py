"""Path search on the 15-puzzle: interpreted beside Python's libraries, compiled beside C."""

import random
import resource
import runpy
import subprocess
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path

from benchmarks.harness import SHARED, Counted, Job, Timing, command, peak_memory, timed


def korf(number):
    rows = (SHARED / "data/tiles/korf100.tsv").read_text().splitlines()
    return tuple(map(int, rows[number].split("\t")[1].split()))


def plain():
    """The yardstick's three functions and its own loop."""
    names = runpy.run_path(str(SHARED / "yardsticks/plain.py"))
    return names["edges"], names["is_goal"], names["manhattan"], names["astar"]


def scrambled(moves):
    """The last board that breadth-first search meets at this many moves from the goal."""
    edges = plain()[0]
    seen = {tuple(range(16))}
    level = list(seen)
    for _ in range(moves):
        level = [
            child for board in level for child, _ in edges(board) if child not in seen and not seen.add(child)
        ]
    return level[-1]


def board_for(strategy):
    return korf(55) if strategy == "astar" else scrambled(16)


def interpreted(strategy):
    import rumbo

    edges, is_goal, manhattan, _ = plain()
    problem = rumbo.Problem(start=board_for(strategy), edges=edges, is_goal=is_goal, heuristic=manhattan)

    def solve():
        result = rumbo.search(problem, strategy, compile=False)
        return Counted(result.cost, result.stats.expanded)

    return timed(solve, 3)


def own_loop(strategy):
    edges, is_goal, manhattan, astar = plain()
    board, heuristic = board_for(strategy), manhattan if strategy == "astar" else lambda _: 0
    return timed(lambda: Counted(*astar(board, edges, is_goal, heuristic)[::2]), 3)


def nographs(strategy):
    import nographs

    edges, is_goal, manhattan, _ = plain()
    board = board_for(strategy)

    def solve():
        if strategy == "astar":
            walk = nographs.TraversalAStar(lambda state, _: edges(state)).start_from(
                manhattan, board, build_paths=True
            )
        elif strategy == "ucs":
            walk = nographs.TraversalShortestPaths(lambda state, _: edges(state)).start_from(
                board, build_paths=True
            )
        else:
            walk = nographs.TraversalBreadthFirst(next_edges=lambda state, _: edges(state))
            walk.start_from(board, build_paths=True)
        for reported, state in enumerate(walk, 1):
            if is_goal(state):
                return len(walk.paths[state]) - 1, reported

    timing = timed(solve, 3)
    cost, expanded = timing.answer
    if strategy == "bfs":  # it reports a state when it is generated, so count the calls instead
        calls, moves = [], edges
        edges = lambda state: calls.append(None) or moves(state)  # noqa: E731
        solve()
        expanded = len(calls)
    return Timing(timing.seconds, cost, expanded)


def small_grid(side, numpy, ours):
    """Functions that cost little, so that the search's own work shows."""
    import rumbo

    rng, goal, astar = random.Random(1), (side - 1, side - 1), plain()[3]
    costs = [[rng.randint(1, 9) for _ in range(side)] for _ in range(side)]
    costs = import_module("numpy").array(costs) if numpy else costs

    def edges(cell):
        row, column = cell
        for down, right in ((row + 1, column), (row, column + 1), (row - 1, column), (row, column - 1)):
            if 0 <= down < side and 0 <= right < side:
                yield (down, right), costs[down][right]

    def solve():
        if ours:
            return rumbo.search(rumbo.Problem(start=(0, 0), goal=goal, edges=edges), compile=False).cost
        return int(astar((0, 0), edges, goal.__eq__, lambda _: 0)[0])

    return timed(solve, 3 + 10_000 // side**2)


def compiled(strategy, instances):
    from rumbo import search
    from rumbo.spaces import sliding_tiles

    def solve(number):
        return search(sliding_tiles(korf(number), heuristic="manhattan"), strategy, compile=True)

    solve(12)
    runs = [(result.cost, result.stats) for result in map(solve, instances)]
    return Timing(
        sum(s.seconds for _, s in runs), [cost for cost, _ in runs], sum(s.expanded for _, s in runs)
    )


def tiles_c(strategy, instances):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "tiles")
        subprocess.run(["cc", "-O3", SHARED / "yardsticks/tiles.c", "-o", program], check=True)
        lines = [
            subprocess.check_output([program, strategy, *map(str, korf(number))]).split()
            for number in instances
        ]
    timing = Timing(sum(float(line[2]) for line in lines), [int(line[0]) for line in lines])
    timing.work, timing.peak = sum(int(line[1]) for line in lines), peak_memory(resource.RUSAGE_CHILDREN)
    return timing


def jobs():
    for strategy in ("astar", "ucs", "bfs"):
        entries = {"rumbo": interpreted, "plain.py's loop": own_loop, "nographs": nographs}
        yield Job(
            f"interpreted {strategy}", {name: partial(entry, strategy) for name, entry in entries.items()}
        )
    for side, numpy in ((4, False), (200, False), (200, True)):
        entries = {
            name: partial(small_grid, side, numpy, name == "rumbo") for name in ("rumbo", "plain.py's loop")
        }
        yield Job(f"a grid of {side}×{side}, costs in {'an array' if numpy else 'lists'}", entries)
    for strategy, instances in (("astar", (2, 5, 6, 13, 16, 19, 28)), ("idastar", (1, 2, 4, 5, 6, 8, 11))):
        entries = {"rumbo": compiled, "tiles.c": tiles_c}
        yield Job(
            f"compiled {strategy}",
            {name: partial(entry, strategy, instances) for name, entry in entries.items()},
        )
    python = partial(command, "python", "-c")
    yield Job(
        "start-up: import", {"import rumbo": partial(python, "import rumbo"), "pass": partial(python, "pass")}
    )
    solve = partial(command, "python", "-m", "rumbo", "solve")
    yield Job("start-up: solve robot", {"rumbo": partial(solve, "robot")})
    yield Job(
        "start-up: compiled, warm cache",
        {
            "rumbo solve tiles --compile": partial(solve, "tiles", "--compile"),
        },
    )
