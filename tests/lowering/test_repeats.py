"""Many searches through the same code cost one lowering and one compile, and each gives Python's answer."""

import math
import random
from collections import Counter
from functools import partial

import pytest

from rumbo import Problem, best_paths, distances, search
from rumbo.engine import policy
from rumbo.engine.native import loader
from rumbo.lowering import reuse
from rumbo.lowering.program import Program

PEERS = [
    [
        j
        for j in range(81)
        if i // 9 == j // 9 or i % 9 == j % 9 or (i // 27, i % 9 // 3) == (j // 27, j % 9 // 3)
    ]
    for i in range(81)
]


def fill(board):
    at = board.index(0)
    used = {board[peer] for peer in PEERS[at]}
    return [(*board[:at], digit, *board[at + 1 :]) for digit in range(1, 10) if digit not in used]


def sudoku(luck):
    digits = luck.sample(range(1, 10), 9)
    holes = set(luck.sample(range(81), luck.randint(5, 40)))
    solved = [digits[(3 * (row % 3) + row // 3 + column) % 9] for row in range(9) for column in range(9)]
    start = tuple(0 if at in holes else digit for at, digit in enumerate(solved))
    return Problem(start=start, successors=fill, is_goal=lambda board: 0 not in board)


def flips(stack):
    return [stack[:count][::-1] + stack[count:] for count in range(2, len(stack) + 1)]


def pancakes(luck):
    stack = luck.sample(range(50), luck.randint(1, 6))
    return Problem(start=tuple(stack), goal=tuple(sorted(stack)), successors=flips)


def anagram(luck):
    word = "".join(luck.sample("abcdefghij", luck.randint(2, 6)))
    return Problem(start=word, goal="".join(sorted(word)), successors=flips)


def collecting(luck):
    def moves(state):
        return [((state[0] + step) % 7, state[1] | {state[0]}) for step in (1, 3)]

    start = luck.randrange(7), frozenset(luck.sample(range(7), luck.randrange(3)))
    return Problem(start=start, successors=moves, is_goal=lambda state: len(state[1]) == 7)


def far_numbers(luck):
    start, step = 7 ** luck.randrange(21), luck.randint(5, 30)
    return Problem(start=start, goal=start + 200, successors=lambda n, step=step: [n + 1, n + step])


def maze(luck):
    width, height = luck.randint(4, 12), luck.randint(4, 12)
    walls = {(luck.randrange(1, width), luck.randrange(height)) for _ in range(luck.randint(1, 30))}
    goal = width - 1, luck.randrange(height)

    def moves(cell):
        x, y = cell
        for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= near[0] < width and 0 <= near[1] < height and near not in walls:
                yield near

    def straight(cell):
        return ((cell[0] - goal[0]) ** 2 + (cell[1] - goal[1]) ** 2) ** 0.5

    return Problem(start=(0, 0), goal=goal, successors=moves, heuristic=straight)


def roads_from(roads, town):
    return roads[town]


def towns(luck):
    names = [f"town {number}" for number in luck.sample(range(100), 12)]
    roads = {name: [(other, luck.randint(1, 9)) for other in luck.sample(names, 3)] for name in names}
    return Problem(start=names[0], goal=names[-1], edges=partial(roads_from, roads))


class Cave:
    def __init__(self, luck):
        self.size = luck.randint(3, 12)
        self.risks = [luck.randint(1, 9) for _ in range(self.size**2)]

    def edges(self, cell):
        if cell % self.size < self.size - 1:
            yield cell + 1, self.risks[cell + 1]
        if cell // self.size < self.size - 1:
            yield cell + self.size, self.risks[cell + self.size]


def cave(luck):
    made = Cave(luck)
    return Problem(start=0, goal=made.size**2 - 1, edges=made.edges)


@pytest.fixture
def counts(monkeypatch):
    """The lowerings, and the pieces of machine code that were compiled or fetched from the cache."""
    counted = Counter()

    def counting(name, function):
        def call(*arguments):
            counted[name] += 1
            return function(*arguments)

        return call

    monkeypatch.setattr(reuse, "_recent", {})
    monkeypatch.setattr(reuse, "infer", counting("lowerings", reuse.infer))
    monkeypatch.setattr(loader.Library, "__init__", counting("codes", loader.Library.__init__))
    return counted


def told(result):
    return result.status, result.path, result.cost, result.stats.expanded, result.stats.generated


# A cave divides by its size, which is compiled in until a second size is seen.
@pytest.mark.parametrize(
    ("make", "lowerings"),
    [
        (sudoku, 1),
        (pancakes, 1),
        (anagram, 1),
        (collecting, 1),
        (far_numbers, 1),
        (maze, 1),
        (towns, 1),
        (cave, 2),
    ],
)
def test_new_starts_and_closures_cost_no_new_compile(counts, make, lowerings):
    luck = random.Random(16)
    for _ in range(95 if make is sudoku else 30):
        problem = make(luck)
        assert told(search(problem, compile=True)) == told(search(problem, compile=False))
    assert counts["lowerings"] == lowerings
    assert counts["codes"] <= lowerings + 1  # The other one is the loop.


def test_a_captured_value_that_chooses_a_branch_gets_a_lowering_for_each_choice(counts):
    def problem(leaps, size):
        def moves(n):
            return [n + 1, n + size] if leaps else [n + 1]

        return Problem(start=0, goal=20, successors=moves)

    cases = [(True, 5), (False, 5), (True, 4), (False, 4), (True, 10)]
    assert [search(problem(*case), compile=True).cost for case in cases] == [4, 20, 5, 20, 2]
    assert counts["lowerings"] == 2


def test_functions_that_shared_a_variable_may_stop_sharing_it():
    def pair(step):
        return (lambda n: [n + step]), (lambda n: n >= 6 * step)

    for first, second, cost in [(one := pair(1), one, 6), (pair(1), pair(2), 12), (pair(3), pair(2), 4)]:
        assert search(Problem(start=0, successors=first[0], is_goal=second[1]), compile=True).cost == cost


def test_data_of_a_wider_kind_is_lowered_anew():
    def problem(steps):
        return Problem(start=0, goal=3, edges=lambda n: [(n + 1, steps[n % len(steps)])])

    for steps in ([1, 2], [0.5], [1, 0.25], [2**40], [3]):
        assert repr(search(problem(steps), compile=True).cost) == repr(
            search(problem(steps), compile=False).cost
        )


def test_a_later_search_does_not_outgrow_what_an_earlier_one_learnt(monkeypatch):
    def problem(start):
        return Problem(start=start, goal=start + 900, successors=lambda n: [n + 1, n + 17, n - 5])

    search(problem(0), compile=True)
    monkeypatch.delattr(Program, "_widen")
    assert {search(problem(start), compile=True).cost for start in range(1, 20)} == {58}


def test_distances_decodes_only_what_is_read(monkeypatch):
    problem = Problem(
        start=(0, 0), edges=lambda p: [(((p[0] + 1) % 30, p[1]), 2), ((p[0], (p[1] + 7) % 30), 3)]
    )
    expected, found = distances(problem, compile=False), distances(problem, compile=True)
    with monkeypatch.context() as patch:
        patch.delattr(Program, "decode_all")
        assert (len(found), list(found.values())) == (900, list(expected.values()))
        assert found[29, 5] == expected[29, 5]
    assert found[1.0, False] == 2 and (30, 0) not in found and "text" not in found
    assert list(found.items()) == list(expected.items())
    assert [found.path(state) for state in list(expected)[::30]] == list(
        map(expected.path, list(expected)[::30])
    )


def test_listing_many_paths_of_a_small_graph_compiles_nothing(counts, monkeypatch):
    def onward(cell):
        return [near for near in ((cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)) if max(near) <= 7]

    problem = Problem(start=(0, 0), goal=(7, 7), successors=onward)
    monkeypatch.setattr(policy.Account, "patience", lambda _: math.inf)
    monkeypatch.setattr(policy.Account, "is_known_to_be_long", lambda _: False)
    paths = best_paths(problem)
    paths._search._driver._switch.patience = 0  # From here on it would go over, if that were of any use.
    assert len({tuple(result.path) for result in paths}) == math.comb(14, 7)
    assert counts["lowerings"] == 0
