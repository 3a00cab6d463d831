"""A loop that is kept and restarted does exactly what a new one does."""

import random

import pytest

from rumbo import Problem
from rumbo.engine.engine import INTERPRETED
from rumbo.paths.run.setup import Setup
from rumbo.spaces.kept_search import a_star_loop


def outcome(loop):
    signal = loop.advance(40)
    nodes = loop.nodes
    counts = loop.tested, loop.expanded, loop.generated, loop.peak_agenda, loop.pruning.reopened
    return signal, counts, nodes.closest, nodes.waiting, [nodes.route(node) for node in range(len(nodes))]


@pytest.mark.parametrize("max_depth", [None, 4])
@pytest.mark.parametrize("prune", ["paths", "cycles", "none"])
def test_a_restarted_loop_keeps_nothing_of_its_last_query(prune, max_depth):
    chance = random.Random(5)
    edges = {
        at: [(to, chance.randint(1, 9), f"to {to}") for to in chance.sample(range(12), 2)] for at in range(12)
    }
    estimates = {at: chance.randint(0, 12) for at in range(12)}

    def built(start):
        problem = Problem(start=start, goal=11, edges=edges, heuristic=estimates)
        return a_star_loop(Setup(problem.space(INTERPRETED), INTERPRETED, prune=prune, max_depth=max_depth))

    kept = built(0)
    outcome(kept)
    for start in range(12):
        kept.restart(start)
        assert outcome(kept) == outcome(built(start))
