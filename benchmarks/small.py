"""Small inputs, where the way in counts as much as the search: tiny searches, and scripts against a recursion."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from statistics import median

from benchmarks.harness import Counted, Job, Timing, timed
from benchmarks.scripts import by_hand, recursions

SEARCHES = 2000  # in a round, of which the best of five counts


def tiny_parts(kind, side):
    """A new problem on a small grid, with fresh closures, as a program that makes many would write it."""
    goal = side - 1, side - 1

    def successors(cell):
        x, y = cell
        return [(a, b) for a, b in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if 0 <= a < side > b >= 0]

    def edges(cell):
        x, y = cell
        near = (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)
        return [((a, b), 1 + a * b % 3) for a, b in near if 0 <= a < side and 0 <= b < side]

    parts = {"start": (0, 0), "is_goal": lambda cell: cell == goal}
    if kind == "breadth-first":
        return {**parts, "successors": successors}
    if kind == "A*":
        parts["heuristic"] = lambda cell: 2 * side - 2 - cell[0] - cell[1]
    return {**parts, "edges": edges}


def tiny_searches(solver, kind, side):
    if solver == "rumbo":
        from rumbo import Problem, search

        def solve(**parts):
            result = search(Problem(**parts))
            return result.cost, result.path
    else:
        solve = by_hand.solve
    return timed(
        lambda: Counted(sum(solve(**tiny_parts(kind, side))[0] for _ in range(SEARCHES)), SEARCHES), 5
    )


def whole_script(way, program, size):
    """The median of three runs, each with an empty cache."""
    seconds = []
    for _ in range(3):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
            arguments = [sys.executable, recursions.__file__, way, program, str(size)]
            began = time.perf_counter()
            answer = subprocess.check_output(
                arguments, env={**os.environ, "RUMBO_CACHE": cache, "RUMBO_DEBUG": ""}
            )
            seconds.append(time.perf_counter() - began)
            if way == "rumbo":
                time.sleep(0.7)  # The process that optimises the code must not slow the next run.
    return Timing(median(seconds), int(answer))


def jobs():
    for kind, side in (("uniform cost", 4), ("A*", 4), ("breadth-first", 4), ("uniform cost", 10)):
        entries = {
            name: partial(tiny_searches, name, kind, side) for name in ("rumbo", "a hand-written loop")
        }
        yield Job(f"tiny searches: {kind}, {side * side} states", entries)
    for question, program, size in (
        ("AO*", "matrices", 100),
        ("AO*", "matrices", 215),
        ("AO*", "knapsack", 300),
        ("AO*", "tree", 10),
        ("maximize", "loot", 60),
        ("maximize", "valves", 13),
    ):
        entries = {way: partial(whole_script, way, program, size) for way in ("rumbo", "recursion")}
        yield Job(f"whole script, {question}: {program} {size}", entries)
