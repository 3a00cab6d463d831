"""A kept loop must give just what a newly built search gives, whatever it served before."""

import gc
import pickle
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import inf

import pytest

from rumbo import AStar, Problem, ProblemError, Result, Search, search, search_many
from rumbo.paths.kept import shapes


@pytest.fixture(autouse=True)
def kept_at_once(monkeypatch):
    monkeypatch.setattr(shapes, "SEARCHES_BEFORE_KEEPING", 1)
    monkeypatch.setattr(shapes, "_shapes", {})


def idle_loops():
    return [kept for shape in shapes._shapes.values() for kept in shape.idle]


COSTS = [
    lambda rng: rng.randint(0, 9),
    lambda rng: rng.randint(1, 9),
    lambda rng: rng.choice([0.1, 0.2, 0.7, inf]),
    lambda rng: Fraction(rng.randint(1, 9), 7),
    lambda rng: Decimal(rng.randint(1, 9)) / 10,
    lambda rng: (rng.randint(0, 2), rng.randint(0, 2)),
    lambda rng: rng.choice([1, 2, 3] * 5 + [-1, (1, 2), "far"]),
    lambda rng: (1 << 60) + rng.randint(0, 3),
]


def random_parts(rng, form, shape, calls):
    """The parts of a problem on a random graph. `shape` chooses which it has. Each call of a function is noted."""
    size = rng.choice([1, 4, 12, 12, 12, 700])
    cost, is_named = rng.choice(COSTS), rng.random() < 0.3
    arcs = {a: {rng.randrange(size): cost(rng) for _ in range(rng.randint(0, 4))} for a in range(size)}
    estimates = {a: rng.choice([0, 0, 0, 0.5, 1, 1, 3, -1, inf]) for a in range(size)}
    goal = rng.randrange(size)

    def noted(name, function):
        return lambda *states: calls.append((name, *states)) or function(*states)

    def edges(a):
        return [(b, step, f"to {b}") if is_named else (b, step) for b, step in arcs[a].items()]

    parts = {
        "edges": {"edges": noted("edges", edges)},
        "successors": {"successors": noted("successors", lambda a: iter(arcs[a]))},
        "cost": {"successors": noted("successors", lambda a: [*arcs[a]]), "cost": lambda a, b: arcs[a][b]},
        "mapping": {"edges": {a: dict.fromkeys(arcs[a], 1 + a % rng.randint(1, 2)) for a in arcs}},
    }[form]
    parts |= shape.choice([{"goal": goal}, {"goals": [goal, 3]}, {"is_goal": noted("is_goal", goal.__eq__)}])
    parts |= rng.choice([{"start": 0}, {"start": 0}, {"starts": [0, size - 1, 0]}])
    parts |= shape.choice([{}, {"heuristic": estimates if form == "mapping" else noted("h", estimates.get)}])
    return parts | shape.choice([{}, {}, {"key": noted("key", lambda a: a % 500)}])


def outcome(solve):
    try:
        result = solve()
    except ProblemError as error:
        return str(error)
    result.stats = replace(result.stats, seconds=0)
    return result.to_dict(), type(result.cost), repr(result.strategy), result.problem


@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        (None, {}),
        (None, {"max_expansions": 3}),
        (None, {"max_expansions": 300, "max_seconds": 1e6}),
        (None, {"max_cost": 6, "max_depth": 3}),
        ("bfs", {"goal_test": "generated"}),
        ("bfs", {}),
        ("ucs", {"ties": "newest", "prune": "cycles", "max_expansions": 40}),
        ("dfs", {}),
        ("greedy", {}),
        ("beam:2", {}),
        (AStar(weight=2), {}),
        (AStar(reopen=False), {}),
    ],
    ids=str,
)
def test_it_agrees_with_a_new_search(strategy, options):
    rng, calls = random.Random(f"{strategy}{options}"), []
    options = {**options, "compile": False}
    forms = [(form, rng.random()) for form in ["edges", "edges", "successors", "cost", "mapping"] * 2]
    for form, seed in forms * 25:
        problem = Problem(**random_parts(rng, form, random.Random(seed), calls))
        expected = outcome(lambda: Search(problem, strategy, **options).run())  # noqa: B023
        expected_calls, calls[:] = calls[:], []
        assert outcome(lambda: search(problem, strategy, **options)) == expected  # noqa: B023
        assert calls == expected_calls or form == "mapping"  # Finding that it cannot be kept asks for a key.
        calls.clear()
    assert idle_loops()


def line(length):
    return Problem(start=0, goal=length, edges=lambda n: [(n + 1, 2), (n + 2, 5)])


def test_one_loop_serves_them_all():
    for length in range(1, 300, 7):
        assert search(line(length), compile=False).cost == 2 * length
    (kept,) = idle_loops()
    assert search(line(9), compile=False).path == list(range(10))
    assert idle_loops() == [kept]


def test_a_result_outlasts_later_searches():
    def stuck(end):
        return Problem(
            start=0, goal=-1, successors=lambda n: [n + 1] if n < end else [], heuristic=lambda n: 99 - n
        )

    for strategy in ("astar", "bfs"):
        results = [search(stuck(end), strategy, compile=False) for end in range(10)]
        assert [result.closest.path for result in results] == [list(range(end + 1)) for end in range(10)]


def test_a_result_is_pickled_as_any_other():
    for _ in range(3):
        copy = pickle.loads(pickle.dumps(search(line(3), compile=False)))
        assert (type(copy), copy.cost, copy.stats.tested, copy.stats.compiled) == (Result, 6, 4, False)


def test_a_search_inside_a_search_of_the_same_shape():
    def nested(depth):
        def edges(n):
            return [(n + 1, search(nested(depth - 1), compile=False).cost if depth else 1)]

        return Problem(start=0, goal=3, edges=edges)

    assert [search(nested(3), compile=False).cost for _ in range(3)] == [81] * 3


def test_threads_share_no_loop():
    lengths = [1 + n % 40 for n in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda length: search(line(length)).path, lengths))
    assert paths == [list(range(length + 1)) for length in lengths]


def test_a_batch_uses_them_too():
    results = search_many([line(length) for length in range(1, 400, 3)], workers=2, compile=False)
    assert [result.cost for result in results] == [2 * length for length in range(1, 400, 3)]
    assert idle_loops()


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt, MemoryError])
def test_an_exception_leaves_nothing_behind(error):
    def problem(fails):
        def edges(n):
            if fails and n == 2:
                raise error
            return [(n + 1, 1)]

        return Problem(start=0, goal=4, edges=edges)

    for _ in range(3):
        assert search(problem(False), compile=False).path == [0, 1, 2, 3, 4]
        if error is MemoryError:
            result = search(problem(True), compile=False)
            assert (result.status, result.reason, result.stats.expanded) == ("limit", "max_memory", 3)
        else:
            with pytest.raises(error):
                search(problem(True), compile=False)


def test_max_seconds_stops_an_endless_search():
    for goal in (3, 3, 3, -1):
        result = search(Problem(start=0, goal=goal, successors=lambda n: [n + 1]), max_seconds=0.05)
    assert (result.status, result.reason) == ("limit", "max_seconds")


class Thing:
    def __init__(self, number):
        self.number = number


@pytest.mark.parametrize("goal", [3, 400, -1])
def test_it_keeps_nothing_of_the_users_alive(goal):
    def solve():
        things = [Thing(number) for number in range(500 if goal > 0 else 5)]
        parts = {
            "edges": lambda thing: [(later, 1, later) for later in things[thing.number + 1 :][:1]],
            "heuristic": lambda thing: 0 * len(things),
            "key": lambda thing: things[thing.number],
            "is_goal": lambda thing: things[thing.number].number == goal,
        }
        problem = Problem(start=things[0], **parts)
        assert bool(search(problem, compile=False)) == (goal > 0)
        return list(map(weakref.ref, [problem, *things, *parts.values()]))

    for _ in range(3):
        references = solve()
        gc.collect()
        assert not any(reference() for reference in references)
    assert idle_loops()
