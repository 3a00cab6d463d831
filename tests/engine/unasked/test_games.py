"""The default game strategy gives the same answer and the same counts in both engines, whenever it goes over."""

import math
import os
import random
import subprocess
import sys

import pytest

from rumbo import Game, best_move
from rumbo.engine.kept import Idle
from rumbo.engine.native import kernel
from rumbo.engine.policy import NotYet
from rumbo.games import schedule
from rumbo.games.loops import pvs, sightings, transposition
from rumbo.spaces import connect_four
from rumbo.spaces.connect4.game import ConnectFour
from tests.games.random_games import weigh_early, worth

SIZE = 36


def seeded_game(seed, cycles, ordered=True):
    """Transpositions, ties, extra turns and moves that are listed twice. Every seed has the same machine code."""
    rng = random.Random(seed)
    moves = []
    for node in range(SIZE):
        others = range(SIZE) if cycles and rng.random() < 0.3 else range(node + 1, min(SIZE, node + 9))
        moves.append(rng.choices(others, k=rng.randint(2, 4)) if others else [])
    turns = [rng.randrange(2) for _ in range(SIZE)]
    scores = [rng.choice((-math.inf, -2.0, -0.5, -0.5, 0.0, 0.0, 0.5, 1.0, 1.0, 3.0)) for _ in range(SIZE)]
    return Game(
        start=0,
        moves=(lambda node: moves[node]) if ordered else lambda node: set(moves[node]),
        play=lambda node, move: move,
        turn=lambda node: turns[node],
        score=lambda node: scores[node],
    )


def outline(result):
    counts = result.stats.visited, result.stats.leaves, result.stats.cutoffs
    return result.move, result.value, result.line, result.depth, result.exact, result.values, counts


def shrink_tables(monkeypatch):
    """Make the tables forget many times in a small search, and sweep in many shares."""
    monkeypatch.setattr(transposition, "MOST_RECORDS", 16)
    monkeypatch.setattr(transposition, "_SWEPT_AT_ONCE", {False: 3, True: 7})
    monkeypatch.setattr(sightings, "MOST_SIGHTINGS", 64)
    monkeypatch.setattr(pvs, "_FIRST_UPKEEP", 16)
    monkeypatch.setattr(pvs, "_LEAST_ROOM", 4)


@pytest.mark.parametrize("forgets", [False, True])
@pytest.mark.parametrize("cycles", [False, True])
def test_any_switch_point(cycles, forgets, switch_at, monkeypatch):
    for seed in range(10):
        game = seeded_game(seed, cycles)
        options = {"max_depth": 4 + seed % 4 if cycles else None, "every_move": seed % 3 == 0}
        if seed % 2:
            options["max_seconds"] = 1000
        if forgets:
            shrink_tables(monkeypatch)
        expected = best_move(game, compile=False, **options)
        if cycles:
            assert expected.value == worth(game, game.start, options["max_depth"])[0]
        for steps in random.Random(seed).sample(range(expected.stats.visited // 2), 5):
            switch_at(steps)
            if forgets:
                shrink_tables(monkeypatch)
            result = best_move(game, **options)
            assert result.stats.compiled, result.stats.why_interpreted
            assert outline(result) == outline(expected)


@pytest.mark.parametrize(("few", "sparse"), [(0.1, 0.3), (9, 9)])
def test_a_game_that_is_searched_as_a_tree(few, sparse, switch_at, monkeypatch):
    for seed in range(10):
        game, depth = seeded_game(seed, cycles=True), 5 + seed % 3
        weigh_early(monkeypatch, few, sparse)
        expected = best_move(game, max_depth=depth, compile=False)
        assert expected.value == worth(game, game.start, depth)[0]
        switch_at(expected.stats.visited // 3)
        weigh_early(monkeypatch, few, sparse)
        result = best_move(game, max_depth=depth)
        assert result.stats.compiled and outline(result) == outline(expected)


def test_forgetting_changes_no_answer(monkeypatch):
    games = [seeded_game(seed, cycles=False) for seed in range(20)]
    expected = [outline(best_move(game, compile=False)) for game in games]
    shrink_tables(monkeypatch)
    found = [outline(best_move(game, compile=False)) for game in games]
    assert [each[:3] for each in found] == [each[:3] for each in expected]
    assert sum(each[-1][0] for each in found) > sum(each[-1][0] for each in expected)


@pytest.mark.parametrize("max_depth", [7, None])
def test_connect_four(max_depth):
    game = connect_four("444452332211777")
    results = [best_move(game, max_depth=max_depth, compile=compile) for compile in (False, True)]
    assert results[0].stats.visited > 1000
    assert outline(results[0]) == outline(results[1])


@pytest.mark.parametrize("cycles", [False, True])
def test_moves_in_a_set_give_the_same_values(cycles, switch_at, monkeypatch):
    for seed in range(12):
        game = seeded_game(seed, cycles, ordered=False)
        options = {"max_depth": 5 + seed % 3 if cycles else None, "every_move": seed % 2 == 0}
        expected = best_move(game, compile=False, **options)
        switch_at(10)
        monkeypatch.setattr(schedule, "_FIXED_COUNT", 0)
        for compile in (True, None):
            result = best_move(game, compile=compile, **options)
            assert (result.value, result.values) == (expected.value, expected.values)
            assert result.stats.compiled or (compile is None and result.stats.visited < 1000)


def test_the_hash_seed_changes_no_count():
    script = """
from rumbo import Game, best_move
game = Game(
    start="a",
    moves=lambda word: "abcde",
    play=lambda word, letter: "".join(sorted(word[-5:] + letter * 2))[::-1][1:],
    mover_score=lambda word: sum(map(ord, word)) * 7 % 13 - 6,
)
result = best_move(game, max_depth=12, compile=False)
print(result.line, result.stats.visited, result.stats.leaves, result.stats.cutoffs)
"""
    printed = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(printed) == 1


def test_a_search_to_the_end_compiles_one_loop(monkeypatch):
    """The searcher that deepens and the one that goes straight share their machine code."""
    monkeypatch.setattr(kernel, "_kernels", {})
    assert best_move(seeded_game(0, cycles=False), compile=True).exact
    assert len(kernel._kernels) == 1


def test_both_loops_are_ordered_before_waiting(switch_at, monkeypatch):
    ordered = []

    def order(sources, exports):
        ordered.append(sources[-1])
        raise NotYet(math.inf)

    switch_at(10)
    monkeypatch.setattr(kernel, "_kernels", {})
    monkeypatch.setattr(kernel, "load", order)
    monkeypatch.setattr(ConnectFour, "spares", Idle())
    result = best_move(connect_four("12344321776655"), max_seconds=1000)
    assert result.exact and not result.stats.compiled
    assert len(set(ordered)) == 2
