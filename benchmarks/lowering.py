"""Ordinary Python with compile=True, beside nographs on the same functions and our own interpreted engine."""

from functools import partial

from benchmarks import corpus
from benchmarks.harness import Counted, Job, timed
from rumbo import search


def rumbo(name, compiled):
    problem = corpus.build(name, large=True)
    if compiled:
        search(corpus.build(name), compile=True)  # imports, as in any second search

    def solve():
        result = search(problem, compile=compiled)
        return Counted(result.cost, None)

    return timed(solve, repeat=2 if compiled else 1)  # the first may find the cache cold


def nographs(name):
    import nographs

    problem = corpus.build(name, large=True)
    key, moves = problem.key or nographs.vertex_as_id, problem.successors or problem.edges
    is_goal = problem.is_goal or (lambda state, goal=problem.goals[0]: state == goal)
    gear = nographs.GearDefault()

    def solve():
        if problem.successors and not problem.heuristic:
            walk = nographs.TraversalBreadthFirstFlex(key, gear, lambda state, _: moves(state))
            walk.start_from(problem.start, build_paths=True)
            return next((walk.depth for state in walk if is_goal(state)), None)
        edges = (
            (lambda state, _: moves(state))
            if problem.edges
            else lambda state, _: ((s, 1) for s in moves(state))
        )
        if problem.heuristic:
            walk = nographs.TraversalAStarFlex(key, gear, edges)
            walk.start_from(problem.heuristic, problem.start, build_paths=True)
            return next((walk.path_length for state in walk if is_goal(state)), None)
        walk = nographs.TraversalShortestPathsFlex(key, gear, edges).start_from(
            problem.start, build_paths=True
        )
        return next((walk.distance for state in walk if is_goal(state)), None)

    return timed(solve)


def jobs():
    for name in corpus.NAMES:
        entries = {"rumbo, compiled": partial(rumbo, name, True), "nographs": partial(nographs, name)}
        yield Job(f"compiling: {name}", entries | {"rumbo, interpreted": partial(rumbo, name, False)})
