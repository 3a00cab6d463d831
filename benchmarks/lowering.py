"""Ordinary Python with compile=True, beside nographs on the same functions and our own interpreted engine.

A search is stopped after some seconds, so the ratios are of nodes expanded in a second. Our time includes
reading the functions and the captured data.
"""

import signal
from functools import partial

from benchmarks import corpus
from benchmarks.harness import Counted, Job, timed
from rumbo import search

SECONDS = {"compiled": 1, "interpreted": 5}


def rumbo(name, engine):
    problem, compiled = corpus.build(name, large=True), engine == "compiled"
    if compiled:
        search(problem, compile=True, max_expansions=1)  # fills the cache

    def solve():
        result = search(problem, compile=compiled, max_seconds=SECONDS[engine])
        return Counted(result.cost, result.stats.expanded)

    return timed(solve)


def nographs(name):
    import nographs

    problem, calls = corpus.build(name, large=True), bytearray()
    given, count = problem.successors or problem.edges, calls.append
    is_goal = problem.is_goal or (lambda state, goal=problem.goals[0]: state == goal)
    storage = problem.key or nographs.vertex_as_id, nographs.GearDefault()

    def moves(state, _):
        count(0)
        return given(state)

    def edges(state, _):
        count(0)
        return ((child, 1) for child in given(state))

    if problem.heuristic:
        walk, cost = nographs.TraversalAStarFlex(*storage, moves if problem.edges else edges), "path_length"
    elif problem.edges:
        walk, cost = nographs.TraversalShortestPathsFlex(*storage, moves), "distance"
    else:
        walk, cost = nographs.TraversalBreadthFirstFlex(*storage, moves), "depth"

    def solve():
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.alarm(SECONDS["interpreted"])
        try:
            walk.start_from(*filter(None, [problem.heuristic]), problem.start, build_paths=True)
            answer = next((getattr(walk, cost) for state in walk if is_goal(state)), None)
            signal.alarm(0)
        except KeyboardInterrupt:
            answer = None
        return Counted(answer, len(calls))

    return timed(solve)


def jobs():
    for name in corpus.NAMES:
        entries = {
            "rumbo, compiled": partial(rumbo, name, "compiled"),
            "nographs": partial(nographs, name),
            "rumbo, interpreted": partial(rumbo, name, "interpreted"),
        }
        yield Job(f"compiling: {name}", entries)
