"""States of many words stay in memory, and give what the interpreted search gives."""

import random

import pytest

from rumbo import AndOr, CompileError, Game, Problem, best_move, distances, plan, search
from tests.lowering.agreement import check


def padding(size):
    draw = random.Random(size)
    return tuple(draw.getrandbits(62) for _ in range(size))


def counters(size):
    """Only the first and the last item change, so a comparison of too few words would merge states."""

    def moves(state):
        if state[0] < 6:
            yield (state[0] + 1, *state[1:])
        if state[-1] < 6:
            yield (*state[:-1], state[-1] + 1)

    middle = padding(size)
    return Problem(start=(0, *middle, 0), goal=(4, *middle, 3), successors=moves)


def outline(result):
    return result.status, result.path, result.stats.expanded, result.stats.generated


@pytest.mark.parametrize(
    ("strategy", "size"), [("bfs", 40), ("astar", 7500), ("ids", 40), ("dfs", 40), ("smastar:30", 40)]
)
def test_paths(strategy, size):
    compiled = search(counters(size), strategy, compile=True)
    assert compiled.stats.compiled
    assert outline(compiled) == outline(search(counters(size), strategy, compile=False))


def test_distances():
    problem = counters(40)
    assert dict(distances(problem, compile=True)) == dict(distances(problem, compile=False))


def test_a_game():
    game = Game(
        start=(*padding(40), 9, 0),
        moves=lambda state: [take for take in (1, 2, 3) if take <= state[-2]],
        play=lambda state, take: (*state[:-2], state[-2] - take, 1 - state[-1]),
        turn=lambda state: state[-1],
        score=lambda state: 1 if state[-1] else -1,
    )
    ours, theirs = (best_move(game, compile=compile) for compile in (True, False))
    assert (ours.move, ours.value) == (theirs.move, theirs.value) == (1, 1)


def test_a_plan():
    def options(state):
        size = state[-1]
        if size == 1:
            return [("keep", 1, [])]
        return [(cut, size, [(*state[:-1], cut), (*state[:-1], size - cut)]) for cut in range(1, size)]

    problem = AndOr(start=(*padding(40), 8), options=options)
    assert plan(problem, compile=True).cost == plan(problem, compile=False).cost == 32


def test_a_large_set_in_any_order():
    check(lambda items: frozenset(item * 7919 % 10007 for item in items), frozenset(range(0, 3000, 2)))


def test_the_limit_is_64_kilobytes():
    with pytest.raises(CompileError, match="65536 bytes"):
        search(counters(9000), compile=True)
