"""Every problem of the corpus is lowered and checked along a walk; some are also compiled and solved."""

import random
from collections import Counter

import pytest

from benchmarks import corpus
from rumbo import freeze, search
from rumbo.lowering import program
from rumbo.paths.space.lowered.program import Lowered

SOLVED = "bridge couriers eight_lists fifteen flights missionaries reindeer sokoban terrain word_ladder"


@pytest.mark.parametrize("name", corpus.NAMES)
def test_lowered_functions_agree_along_a_walk(name, monkeypatch):
    monkeypatch.setattr(program, "_WALKS", 0)
    problem, rng = corpus.build(name), random.Random(0)
    lowered = Lowered(problem)
    call, python, state = lowered.program.call, lowered.python, problem.start
    for _ in range(6):
        edges = list(python.edges(state))
        expected = Counter((freeze(child), cost) for child, cost, _ in edges)
        assert Counter((freeze(row[0]), row[1]) for row in call("expand", state)) == expected
        assert problem.heuristic is None or call("estimate", state) == problem.heuristic(state)
        assert problem.is_goal is None or call("is_goal", state) == problem.is_goal(state)
        state = rng.choice(edges)[0] if edges else problem.start


@pytest.mark.parametrize("name", SOLVED.split())
def test_compiled_search_is_the_interpreted_one(name):
    problem = corpus.build(name)
    plain, compiled = search(problem), search(problem, compile=True)
    assert plain and compiled.stats.compiled
    assert (compiled.path, compiled.actions, repr(compiled.cost)) == (
        plain.path,
        plain.actions,
        repr(plain.cost),
    )
    assert (compiled.stats.expanded, compiled.stats.generated) == (
        plain.stats.expanded,
        plain.stats.generated,
    )
