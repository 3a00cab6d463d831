"""Whatever takes `workers=` accepts and refuses the same values, whether or not it would use them."""

import numpy as np
import pytest

from rumbo import Problem, ProblemError, best_move, count_solutions, game_tree, search, search_many
from rumbo.spaces import Graph

LINE = Problem(start=0, goal=2, successors={0: [1], 1: [2]})


def tiny_graph():
    return Graph.from_edges([(0, 1), (1, 2)])


CALLS = {
    "search": lambda workers: search(LINE, workers=workers),
    "search_many": lambda workers: search_many([LINE], workers=workers),
    "count_solutions": lambda workers: count_solutions(LINE, workers=workers),
    "best_move": lambda workers: best_move(game_tree([1, 2]), workers=workers),
    "traced best_move": lambda workers: best_move(game_tree([1, 2]), workers=workers, trace=True),
    "prepare": lambda workers: tiny_graph().prepare(workers),
    "costs": lambda workers: tiny_graph().costs([(0, 2)], workers),
    "empty matrix": lambda workers: tiny_graph().matrix([], [], workers),
}


@pytest.mark.parametrize("name", CALLS)
def test_workers_is_checked_alike_everywhere(name):
    for workers in (0, -1, True, 1.0, 2.5, "2", np.array([1, 2]), 5000):
        with pytest.raises(ProblemError, match="workers must be"):
            CALLS[name](workers)
    for workers in (None, 1, np.int32(2)):
        CALLS[name](workers)
