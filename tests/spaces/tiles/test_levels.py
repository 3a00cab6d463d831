"""A* that goes by levels, as it does on a large search of tiles, against the plain loop."""

from dataclasses import astuple
from itertools import pairwise

import pytest

from rumbo import Search, search
from rumbo.paths.best_first import batch_loop
from rumbo.spaces import sliding_tiles

BOARDS = ["7 2 4 5 0 6 8 3 1", "1 4 2 0 7 5 3 6 8", "2 3 7 11 1 0 6 15 4 5 9 10 8 12 13 14"]


def counts(result):
    return astuple(result.stats)[:5]


@pytest.mark.parametrize("heuristic", ["manhattan", "misplaced"])
@pytest.mark.parametrize("few_nodes", [0, 50])
def test_both_engines_find_the_same_cheapest_path(monkeypatch, heuristic, few_nodes):
    monkeypatch.setattr(batch_loop, "FEW_NODES", few_nodes)
    for board in BOARDS:
        problem = sliding_tiles(board, heuristic=heuristic)
        slow, fast = (search(problem, "astar", compile=compile) for compile in (False, True))
        assert (slow.path, counts(slow)) == (fast.path, counts(fast))
        assert (fast.cost, fast.optimal) == (search(sliding_tiles(board), "idastar").cost, True)
        assert all(sum(a != b for a, b in zip(*pair, strict=True)) == 2 for pair in pairwise(fast.path))


@pytest.mark.parametrize("compile", [False, True])
def test_whole_levels_hold_the_same_nodes(monkeypatch, compile):
    problem = sliding_tiles(BOARDS[0], heuristic="manhattan")
    plain = search(problem, "astar", max_cost=24, ties="oldest")
    monkeypatch.setattr(batch_loop, "FEW_NODES", 10)
    by_levels = search(problem, "astar", max_cost=24, compile=compile)
    assert (by_levels.reason, counts(by_levels)[:3]) == ("max_cost", counts(plain)[:3])


@pytest.mark.parametrize("compile", [False, True])
def test_a_small_search_is_the_plain_one(compile):
    problem = sliding_tiles(BOARDS[0], heuristic="manhattan")
    traced, result = search(problem, "astar", trace=True), search(problem, "astar", compile=compile)
    assert (result.path, counts(result)) == (traced.path, counts(traced))


def test_the_size_of_the_slices_has_no_say(monkeypatch):
    monkeypatch.setattr(batch_loop, "FEW_NODES", 10)
    problem = sliding_tiles(BOARDS[0], heuristic="manhattan")
    running = Search(problem, "astar", compile=True)
    while not (result := running.run(max_expansions=37)):
        assert result.bound <= 26
    assert counts(result) == counts(search(problem, "astar", compile=True))
