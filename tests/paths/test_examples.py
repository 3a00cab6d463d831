"""The examples, against their known answers."""

from itertools import combinations

import pytest

import rumbo
from rumbo.examples import hanoi, jugs, missionaries, queens, queens_repair, rush_hour, sokoban


def test_small_puzzles():
    assert rumbo.search(jugs.problem).cost == 6
    assert rumbo.search(jugs.build(2, 6, 3)).status == "unsolvable"
    assert rumbo.search(missionaries.problem).cost == 11
    assert rumbo.search(missionaries.build(people=4)).status == "unsolvable"
    assert [rumbo.search(hanoi.build(discs), "bidirectional").cost for discs in range(7)] == [
        0,
        1,
        3,
        7,
        15,
        31,
        63,
    ]


def test_queens_built():
    assert len({result.path[-1] for result in rumbo.solutions(queens.problem, queens.strategy)}) == 92


@pytest.mark.parametrize("strategy", [rumbo.Climbing, lambda seed: rumbo.Annealing(steps=5000, seed=seed)])
def test_queens_repaired(strategy):
    paths = [rumbo.search(queens_repair.problem, strategy(seed=seed)).path for seed in (0, 1, 2, 0)]
    assert paths[0] == paths[3] != paths[1]
    for *_, board in paths:
        assert all(
            len({column + slope * row for row, column in enumerate(board)}) == 8 for slope in (-1, 0, 1)
        )


def test_plain_climbing_gets_stuck_and_says_where():
    results = [rumbo.search(queens_repair.problem, rumbo.Climbing(0, 0, seed=seed)) for seed in range(10)]
    stuck = [result.closest for result in results if result.status == "gave_up"]
    assert stuck
    assert all(min(map(queens_repair.attacks, queens_repair.shifts(node.state))) >= node.h for node in stuck)


def test_rush_hour_boards(shared_data):
    rows = [line.split() for line in (shared_data / "puzzles/rushhour.txt").read_text().splitlines()]
    for moves, board, states in [row for row in rows if int(row[2]) < 1500][::3]:
        problem = rush_hour.build(board)
        assert (rumbo.search(problem).cost, len(rumbo.distances(problem))) == (int(moves), int(states))


def test_sokoban_estimate_never_misleads(shared_data):
    blocks = (shared_data / "puzzles/microban.txt").read_text().split("\n\n")
    levels = ["\n".join(row for row in block.split("\n") if not row.startswith(";")) for block in blocks]
    for level in [level for level in levels if "#" in level][:4]:
        problem = sokoban.build(level)
        assert rumbo.search(problem).cost == rumbo.search(problem, "bfs").cost > 0


ITEMS = [(12, 4), (2, 2), (1, 1), (4, 10), (1, 2), (7, 9), (5, 5), (3, 7)]  # weight, worth


@pytest.mark.parametrize("room", [0, 3, 15, 22])
@pytest.mark.parametrize("compile", [False, True])
def test_maximize_fills_a_knapsack(room, compile):
    def choices(state):
        at, left, worth = state
        if at < len(ITEMS) and ITEMS[at][0] <= left:
            yield at + 1, left - ITEMS[at][0], worth + ITEMS[at][1]
        if at < len(ITEMS):
            yield at + 1, left, worth

    def optimism(state):
        return state[2] + sum(worth for _, worth in ITEMS[state[0] :])

    subsets = [chosen for size in range(9) for chosen in combinations(ITEMS, size)]
    best = max(sum(worth for _, worth in chosen) for chosen in subsets if sum(w for w, _ in chosen) <= room)
    parts = {"start": (0, room, 0), "successors": choices, "value": lambda state: state[2]}
    blind, bounded = rumbo.maximize(**parts), rumbo.maximize(**parts, upper_bound=optimism, compile=compile)
    for result in (blind, bounded):
        assert (result.value, result.state[2], result.optimal, result.bound) == (best, best, True, best)
    assert bounded.stats.expanded <= blind.stats.expanded
    early = rumbo.maximize(**parts, upper_bound=optimism, max_expansions=2)
    assert (early.optimal, early.value <= best <= early.bound) == (False, True)
