"""Path search on the 15-puzzle: interpreted beside Python's libraries, compiled beside C."""

import random
import resource
import runpy
import subprocess
import tempfile
from functools import partial
from importlib import import_module
from operator import itemgetter
from pathlib import Path

from benchmarks.harness import IS_PUBLIC, Counted, Job, Timing, command, peak_memory, timed
from benchmarks.inputs import boards, called, either, yardstick
from benchmarks.scripts import by_hand

EASY_BOARD = either(12, 98)  # solving it compiles the search before the clock starts


def korf(number):
    return boards("korf100")[number][0]


def plain():
    """The 15-puzzle's edges, goal test and heuristic: those of the yardstick, or else those of the corpus."""
    if IS_PUBLIC:
        names = runpy.run_path(str(yardstick("plain.py")))
        return names["edges"], names["is_goal"], names["manhattan"]
    from benchmarks.corpus import fifteen

    return fifteen.slides, lambda board: board == fifteen.SOLVED, fifteen.distance


def yardstick_astar():
    return runpy.run_path(str(yardstick("plain.py")))["astar"]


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
    return korf(either(55, 41)) if strategy == "astar" else scrambled(16)


def interpreted(strategy):
    import rumbo

    edges, is_goal, manhattan = plain()
    problem = rumbo.Problem(start=board_for(strategy), edges=edges, is_goal=is_goal, heuristic=manhattan)

    def solve():
        result = rumbo.search(problem, strategy, compile=False)
        return Counted(result.cost, result.stats.expanded)

    return timed(solve, 3)


def hand_written(strategy):
    edges, is_goal, manhattan = plain()
    board, calls = board_for(strategy), []

    def solve(edges):
        if strategy == "bfs":
            return by_hand.breadth_first(board, is_goal, lambda state: map(itemgetter(0), edges(state)))[0]
        return by_hand.solve(
            board, is_goal, edges=edges, heuristic=manhattan if strategy == "astar" else None
        )[0]

    timing = timed(partial(solve, edges), 3)
    solve(lambda state: calls.append(None) or edges(state))  # The loop counts nothing, so this run does.
    return Timing(timing.seconds, timing.answer, len(calls))


def yardstick_loop(strategy):
    astar, (edges, is_goal, manhattan) = yardstick_astar(), plain()
    board, heuristic = board_for(strategy), manhattan if strategy == "astar" else lambda _: 0
    return timed(lambda: Counted(*astar(board, edges, is_goal, heuristic)[::2]), 3)


def nographs(strategy):
    import nographs

    edges, is_goal, manhattan = plain()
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


def small_grid(side, numpy, solver):
    """Functions that cost little, so that the search's own work shows."""
    import rumbo

    rng, goal = random.Random(1), (side - 1, side - 1)
    astar = yardstick_astar() if solver == "plain.py's loop" else None
    costs = [[rng.randint(1, 9) for _ in range(side)] for _ in range(side)]
    costs = import_module("numpy").array(costs) if numpy else costs

    def edges(cell):
        row, column = cell
        for down, right in ((row + 1, column), (row, column + 1), (row - 1, column), (row, column - 1)):
            if 0 <= down < side and 0 <= right < side:
                yield (down, right), costs[down][right]

    def solve():
        if solver == "rumbo":
            return rumbo.search(rumbo.Problem(start=(0, 0), goal=goal, edges=edges), compile=False).cost
        if solver == "a hand-written loop":
            return int(by_hand.dijkstra((0, 0), goal.__eq__, edges)[0])
        return int(astar((0, 0), edges, goal.__eq__, lambda _: 0)[0])

    return timed(solve, 3 + 10_000 // side**2)


def compiled(strategy, instances):
    from rumbo import search
    from rumbo.spaces import sliding_tiles

    def solve(number):
        return search(sliding_tiles(korf(number), heuristic="manhattan"), strategy, compile=True)

    solve(EASY_BOARD)
    runs = [(result.cost, result.stats) for result in map(solve, instances)]
    return Timing(
        sum(s.seconds for _, s in runs), [cost for cost, _ in runs], sum(s.expanded for _, s in runs)
    )


def tiles_c(strategy, instances):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "tiles")
        subprocess.run(["cc", "-O3", yardstick("tiles.c"), "-o", program], check=True)
        lines = [
            subprocess.check_output([program, strategy, *map(str, korf(number))]).split()
            for number in instances
        ]
    timing = Timing(sum(float(line[2]) for line in lines), [int(line[0]) for line in lines])
    timing.work, timing.peak = sum(int(line[1]) for line in lines), peak_memory(resource.RUSAGE_CHILDREN)
    return timing


def jobs():
    for strategy in ("astar", "ucs", "bfs"):
        entries = {
            "rumbo": interpreted,
            "a hand-written loop": hand_written,
            "plain.py's loop": yardstick_loop,
            "nographs": nographs,
        }
        yield Job(
            f"interpreted {strategy}", {name: partial(entry, strategy) for name, entry in entries.items()}
        )
    for side, numpy in ((4, False), (200, False), (200, True)):
        entries = {
            name: partial(small_grid, side, numpy, name)
            for name in ("rumbo", "a hand-written loop", "plain.py's loop")
        }
        yield Job(f"a grid of {side}×{side}, costs in {'an array' if numpy else 'lists'}", entries)
    numbers = {
        "astar": either((2, 5, 6, 13, 16, 19, 28), (20, 22, 25, 27, 29, 60, 96)),
        "idastar": either((1, 2, 4, 5, 6, 8, 11), (18, 20, 22, 45, 48, 60, 68)),
    }
    for strategy, instances in numbers.items():
        entries = {"rumbo": compiled, "tiles.c": tiles_c}
        yield Job(
            f"compiled {strategy} on " + called("Korf's boards"),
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
