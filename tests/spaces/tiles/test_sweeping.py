"""Compiled IDA* counts subtrees in bulk. The interpreter goes through them node by node."""

import random
from dataclasses import astuple

import pytest

from rumbo import search, solutions
from rumbo.spaces import sliding_tiles


def shuffled(rows, columns, seed):
    board = list(range(rows * columns))
    random.Random(seed).shuffle(board)
    return [board[at : at + columns] for at in range(0, len(board), columns)]


def gist(result):
    return (
        result.status,
        result.path,
        result.bound,
        astuple(result.stats)[:5],
        result.closest and result.closest.state,
    )


@pytest.mark.parametrize("heuristic", ["manhattan", "misplaced"])
@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (4, 4), (5, 5)])
def test_same_counts_and_closest_board(heuristic, shape):
    compared = 0
    for seed in range(6):
        problem = sliding_tiles(shuffled(*shape, seed), heuristic=heuristic)
        slow, fast = (
            search(problem, "idastar", compile=c, max_expansions=9_000 + seed) for c in (False, True)
        )
        assert gist(fast) == gist(slow)
        compared += slow.stats.expanded
    assert compared > 100


def test_a_cycle_back_to_the_path_is_dropped_as_ever():
    """Rounds that go far past the shortest solution have room for cycles."""
    problem = sliding_tiles([[1, 2, 0], [3, 4, 5]], heuristic="manhattan")
    slow, fast = (
        [gist(each) for each in solutions(problem, "idastar", compile=c, max_expansions=20_000)]
        for c in (False, True)
    )
    assert fast == slow and len(slow) > 3
