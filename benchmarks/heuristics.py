"""Pattern databases and tours. Run it twice: the first run fills the cache that the warm rows need."""

import math
import os
import tempfile
import time
from functools import partial

from benchmarks.harness import Job, Timing, command, timed
from benchmarks.inputs import boards, called, data_file
from benchmarks.inputs.tours import TOURS, tsplib
from benchmarks.paths import tiles_c


def solve_boards(name, numbers, heuristic=None, cold=False, cores=1):
    """Everything counts, from the import on. With `cold`, so do compiling and building the tables."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    chosen = [boards(name)[number] for number in numbers]

    def solve():
        from rumbo import search
        from rumbo.spaces import sliding_tiles

        costs = [search(sliding_tiles(tiles, heuristic=heuristic)).cost for tiles, _ in chosen]
        assert all(length in (cost, None) for cost, (_, length) in zip(costs, chosen, strict=True))
        return costs

    with tempfile.TemporaryDirectory() as folder:
        if cold:
            os.environ["RUMBO_CACHE"] = folder
        return timed(solve)


def yardstick(numbers):
    timing = tiles_c("idastar", numbers)
    timing.work = None  # the time to the answers counts here, not the rate
    return timing


def build_tables(side, heuristic, cores):
    from rumbo.spaces import sliding_tiles

    def build(goal, heuristic):
        return sliding_tiles(goal, heuristic=heuristic).heuristic(goal)

    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RUMBO_CACHE"] = folder
        sliding_tiles([range(4), range(4, 8), range(8, 12)], heuristic="patterns").heuristic(tuple(range(12)))
        return timed(partial(build, tuple(range(side**2)), heuristic))  # the line above compiled the builder


def cities(name):
    from rumbo.spaces import read_tsp

    if isinstance(name, str):
        return read_tsp(data_file(f"tsp/{name}.tsp"))
    with tempfile.NamedTemporaryFile("w") as file:
        print(tsplib(name[0], f"benchmark {name}"), file=file, flush=True)
        return read_tsp(file.name)


def distance_matrix(name):
    problem = cities(name)
    return [[problem.distance(a, b) for b in problem.cities] for a in problem.cities]


def rumbo_tours(names):
    """The first search of a process, so loading compiled code counts. As for the peers, imports do not."""
    from rumbo import search

    problems = list(map(cities, names))
    began = time.perf_counter()
    results = list(map(search, problems))
    assert all(result.optimal for result in results)
    return Timing(time.perf_counter() - began, [result.cost for result in results])


def python_tsp(method, names):
    import numpy as np
    from python_tsp import exact

    solve = getattr(exact, f"solve_tsp_{method}")
    matrices = [np.array(distance_matrix(name)) for name in names]
    return timed(lambda: [int(solve(matrix)[1]) for matrix in matrices])


def cp_sat(names):
    from ortools.sat.python import cp_model

    def solve(matrix):
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        places = range(len(matrix))
        arcs = [(a, b, model.new_bool_var("")) for a in places for b in places if a != b]
        model.add_circuit(arcs)
        model.minimize(sum(matrix[a][b] * taken for a, b, taken in arcs))
        solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
        assert solver.solve(model) == cp_model.OPTIMAL
        return math.floor(solver.objective_value + 0.5)

    matrices = list(map(distance_matrix, names))
    return timed(lambda: list(map(solve, matrices)))


def first_board_by_command():
    start = " ".join(map(str, boards("korf100")[1][0]))
    return command("python", "-m", "rumbo", "solve", "tiles", "--start", start)


def jobs():
    hundred = partial(solve_boards, "korf100", range(1, 101))
    entries = {
        "rumbo, warm": hundred,
        "rumbo, empty cache": partial(hundred, cold=True),
        "rumbo, large-patterns, warm": partial(hundred, "large-patterns"),
    }
    korf = called("Korf's 100")
    yield Job(f"{korf}, Rumbo alone", entries)
    yield Job(f"{korf}, the yardstick", {"rumbo": hundred, "tiles.c": partial(yardstick, range(1, 101))})
    for side, heuristic in ((4, "patterns"), (4, "large-patterns"), (5, "patterns")):
        entries = {f"{cores} cores": partial(build_tables, side, heuristic, cores) for cores in (2, 1)}
        yield Job(f"building {side}x{side} {heuristic}", entries)
    for number in (38, 40):
        solve = partial(solve_boards, "korf24", [number])
        yield Job(
            f"24-puzzle {called(f'board {number}')}",
            {"rumbo, warm": solve, "rumbo, empty cache": partial(solve, cold=True)},
        )
    programming = {"python-tsp, dynamic programming": partial(python_tsp, "dynamic_programming")}
    peers = {
        "burma14": {**programming, "python-tsp, branch and bound": partial(python_tsp, "branch_and_bound")},
        "ulysses16": programming,
        "gr17": programming,
    }
    for name in TOURS:
        entries = {"rumbo": rumbo_tours, **peers.get(name, {}), "CP-SAT": cp_sat}
        yield Job(called(f"TSPLIB {name}"), {peer: partial(entry, [name]) for peer, entry in entries.items()})
    for count in (50, 70, 90):
        names = [(count, seed) for seed in range(3)]
        yield Job(
            f"3 random tours of {count}",
            {"rumbo": partial(rumbo_tours, names), "CP-SAT": partial(cp_sat, names)},
        )
    solve = partial(command, "python", "-m", "rumbo", "solve")
    yield Job(
        "command: " + called("berlin52"), {"rumbo solve": partial(solve, data_file("tsp/berlin52.tsp"))}
    )
    yield Job("command: " + called("Korf's 1"), {"rumbo solve": first_board_by_command})
