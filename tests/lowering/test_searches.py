"""compile=True through the public functions."""

import math
from itertools import islice

import pytest

from rumbo import (
    BestFirst,
    CompileError,
    Problem,
    ProblemError,
    best_paths,
    distances,
    freeze,
    maximize,
    search,
    solutions,
)
from rumbo.engine.native.llvm import compiler
from rumbo.lowering.evaluate.syntax import statements

WALLS = {(1, 1), (1, 2), (3, 0), (3, 1), (2, 3)}


def steps(cell):
    for name, (dr, dc) in {"down": (1, 0), "right": (0, 1), "up": (-1, 0), "left": (0, -1)}.items():
        r, c = cell[0] + dr, cell[1] + dc
        if 0 <= r < 4 and 0 <= c < 5 and (r, c) not in WALLS:
            yield (r, c), 1 + (r + c + sum(cell)) % 3, name


def maze(**changes):
    parts = {"edges": steps, "reverse_edges": steps, "heuristic": lambda cell: 7 - sum(cell)}
    return Problem(start=(0, 0), goal=(3, 4), **parts | changes)


def facts(result):
    stats = result.stats
    return (
        result.status,
        result.path,
        result.actions,
        repr(result.cost),
        result.optimal,
        stats.tested,
        stats.generated,
    )


def assert_same(problem, *strategy, **options):
    compiled = search(problem, *strategy, compile=True, **options)
    assert compiled.stats.compiled
    assert facts(compiled) == facts(search(problem, *strategy, compile=False, **options))
    return compiled


STRATEGIES = "bfs dfs ucs greedy astar beam:2 hill museum bnb ids idastar focal:0.5 smastar:12 bidirectional"


@pytest.mark.parametrize(
    "strategy", [*STRATEGIES.split(), BestFirst(lambda node: node.h - node.state[0] / 2 + node.depth)]
)
def test_every_strategy(strategy):
    assert_same(maze(), strategy)


def test_every_solution_and_parallel_edges():
    def doubled(cell):
        for child, cost, name in steps(cell):
            yield child, cost, name
            if cell == (0, 0):
                yield child, cost, name + " again"

    problem = maze(edges=doubled)
    for listing in (solutions, best_paths):
        plain, compiled = (
            [each.actions for each in islice(listing(problem, compile=c), 8)] for c in (False, True)
        )
        assert compiled == plain and len(plain) > 1


def test_distances():
    assert dict(distances(maze(), compile=True)) == dict(distances(maze()))


def test_maximize():
    parts = {
        "start": 0,
        "successors": lambda n: [m for m in (n + 7, n + 11) if m <= 60],
        "value": lambda n: n % 31,
    }
    best = maximize(**parts, upper_bound=lambda n: 30, compile=True)
    assert (best.value, best.path) == (29, maximize(**parts, upper_bound=lambda n: 30).path)


def test_mappings_several_ends_dead_ends_and_infinite_edges():
    edges = {
        "S": [("A", 1, "a"), ("B", 2.5), ("Goal", math.inf)],
        "A": {"Trap": 1, 7: 9},
        "B": {"Goal": 3},
        "Trap": {7: 0},
    }
    problem = Problem(
        starts=["S", None], goals=["Goal", 7], edges=edges, heuristic={"Trap": math.inf, "A": 1}
    )
    assert assert_same(problem).path == ["S", "B", "Goal"]


def test_a_state_that_outgrows_its_packing_is_widened():
    def onward(state):
        n, marks = state
        yield n + 1, (*marks, -(n**5)) if n > 3000 and n % 500 == 0 else marks

    assert (
        assert_same(Problem(start=(0, ()), is_goal=lambda state: state[0] == 4200, successors=onward)).cost
        == 4200
    )


def test_equal_numbers_of_different_types_are_one_state():
    assert_same(Problem(start=0, goal=-1, successors=lambda n: [(n + 0.5) % 3, int(n), -0.0]))


def test_looking_ahead_ignores_a_state_that_is_never_expanded():
    def children(n):
        return [2 * n + 1, 2 * n + 2 + 0 // (n - 30_001)]

    assert assert_same(Problem(start=0, goal=30_001, successors=children))


def test_new_data_is_read_but_not_compiled(monkeypatch):
    tolls = [[0, 5, 1], [0, 0, 0], [0, 1, 0]]
    problem = Problem(
        start=0, goal=1, edges=lambda at: [(to, toll) for to, toll in enumerate(tolls[at]) if toll]
    )
    assert search(problem, compile=True).cost == 2
    monkeypatch.setattr(compiler, "compile_source", None)
    tolls[2][1] = 70
    assert search(problem, compile=True).cost == 5
    tolls[:] = [[0] * 299 + [4]] * 299 + [[0, 9]]
    assert search(problem, compile=True).cost == 13


def failing(state):
    n, mode = state
    if n < 300:
        return [((n + 1, mode), 1)]
    table = [1, 2]
    if mode == 0:
        return [((table[n], mode), 1)]
    if mode == 1:
        return [((n, mode), -n)]
    if mode == 2:
        return [((n * 2**185, mode), 1)]
    if mode == 3:
        return [((forever(n), mode), 1)]
    return [((n, mode),)]


def forever(n):
    return forever(n + 1) + 1 if n else 0


@pytest.mark.parametrize(
    ("mode", "error", "message"),
    [
        (0, IndexError, "list index out of range"),
        (1, ProblemError, r"\(300, 1\) is negative"),
        (2, CompileError, r"test_searches.py, line \d+: an integer outgrew 190 bits.*\(300, 2\)"),
        (3, RecursionError, "recursion"),
        (4, ProblemError, r"not \(next, cost\)"),
    ],
)
def test_a_fault_is_the_error_that_python_gives(mode, error, message):
    with pytest.raises(error, match=message):
        search(Problem(start=(0, mode), goal=(-1, 0), edges=failing), compile=True)


def test_mistakes_in_the_problem_are_told_as_such():
    with pytest.raises(ProblemError, match="seems to hold a cost"):
        search(Problem(start=(0, 0), goal=(1, 1), successors=lambda s: [((s[0] + 1, s[1]), 1)]), compile=True)
    with pytest.raises(ProblemError, match="key="):
        search(Problem(start=[0], goal=[1], successors=lambda s: [[s[0] + 1]]), compile=True)


def test_a_dict_that_serves_as_a_record():
    def marks(state):
        for at in range(2):
            rows = [row[:] for row in state["rows"]]
            rows[at][state["turn"] % 3] = state["turn"]
            yield {**state, "rows": rows, "turn": state["turn"] % 4 + 1}

    start = {"rows": [[0] * 3, [0] * 3], "turn": 1, "name": "a"}
    assert assert_same(
        Problem(start=start, is_goal=lambda s: s["rows"][1] == [3, 4, 2], successors=marks, key=freeze)
    )


def greedy(state):
    n, mode = state
    if mode == 0:
        yield len([n] * 10**9), mode
    while mode == 1:
        yield n, mode
    while mode == 2:
        n = (n * 5 + 1) % 7


@pytest.mark.parametrize(
    ("mode", "message"), [(0, "scratch memory"), (1, "all at once"), (2, "never to end")]
)
def test_a_call_without_end_is_stopped(mode, message, monkeypatch):
    monkeypatch.setattr(statements, "MAX_REPEATS", 10**7)
    with pytest.raises(CompileError, match=message):
        search(Problem(start=(0, mode), goal=(-1, 0), successors=greedy), compile=True)


class Linked:
    """A node of course work, which holds its parent and its depth."""

    def __init__(self, number, parent=None):
        self.number, self.parent, self.depth = number, parent, parent.depth + 1 if parent else 0

    def __eq__(self, other):
        return self.number == other.number

    def __hash__(self):
        return self.number


def adopted(node):
    child = Linked(node.number + 2)
    child.parent = node
    return [child]


@pytest.mark.parametrize(
    "successors", [lambda node: [Linked(node.number + 1, node), Linked(2 * node.number, node)], adopted]
)
def test_a_parent_that_is_never_read_is_left_out(successors):
    problem = Problem(start=Linked(1), goal=Linked(41), successors=successors)
    result = search(problem, compile=True)
    assert [node.depth for node in result.path] == [
        node.depth for node in search(problem, compile=False).path
    ]
    assert all(child.parent is parent for parent, child in zip(result.path, result.path[1:], strict=False))


def fibonacci(node):
    return [Linked(node.number + (node.parent.number if node.parent else 1), node)]


def fibonacci_adopted(node):
    child = Linked(node.number + (1 if node.parent is None else node.parent.number))
    child.parent = node
    return [child]


@pytest.mark.parametrize("successors", [fibonacci, fibonacci_adopted])
@pytest.mark.parametrize(("start", "steps"), [(Linked(1), 9), (Linked(3, Linked(2, Linked(1))), 7)])
def test_a_parent_that_is_read_is_kept(successors, start, steps):
    assert search(Problem(start=start, goal=Linked(89), successors=successors), compile=True).cost == steps


def to_the_root(node):
    ancestor, total = node, 0
    while ancestor:
        ancestor, total = ancestor.parent, total + 1
    return [Linked(total + 1, node)]


@pytest.mark.parametrize(
    "successors", [to_the_root, lambda node: [node.parent if node.parent else Linked(2, node)]]
)
def test_a_grandparent_is_refused(successors):
    with pytest.raises(CompileError, match=r"following `\.parent`|nest ever deeper"):
        search(Problem(start=Linked(1), goal=Linked(89), successors=successors), compile=True)
