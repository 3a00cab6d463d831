"""A captured defaultdict compiles, and is left with the very keys that an interpreted search leaves, in order."""

import random
from collections import defaultdict

import pytest

from rumbo import CompileError, Problem, Search, search
from rumbo.lowering.defaultdicts import adding

STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)


def roads():
    rng, graph = random.Random(1), defaultdict(list)
    for _ in range(1500):
        graph[f"t{rng.randrange(300)}"].append((f"t{rng.randrange(600)}", rng.randrange(1, 9)))
    start = max(graph, key=lambda town: len(graph[town]))
    return Problem(start=start, goal="nowhere", edges=lambda town: graph[town]), graph


def maze(lazy=True):
    rng = random.Random(3)
    grid = defaultdict(
        lambda: "#", {(x, y): "." for x in range(25) for y in range(25) if rng.random() < 0.85}
    )
    grid[0, 0] = grid[20, 22] = "."

    def moves(at):
        for dx, dy in STEPS:
            if grid[at[0] + dx, at[1] + dy] != "#":
                yield at[0] + dx, at[1] + dy

    def estimate(at):
        # It misses keys that later moves of the same state miss too.
        return (grid[at[0] + 1, at[1] - 1] == "#") * (at != (20, 22))

    successors = moves if lazy else lambda at: list(moves(at))
    return Problem(start=(0, 0), goal=(20, 22), successors=successors, heuristic=estimate), grid


def tolls():
    """The states outgrow their packing, so the search begins again."""
    table = defaultdict(int, {"3": 5})
    problem = Problem(
        start=1,
        goal=5000,
        successors=lambda n: [n + 1, n + 2] if n < 3000 else [n * 2**20 % (2**40 + 15), 5000],
        cost=lambda n, m: 1 + table[str(m)],
    )
    return problem, table


def outcome(build, *arguments, **options):
    problem, table = build()
    result = search(problem, *arguments, **options)
    return (result.status, result.path, result.stats.generated, list(table.items())), result.stats


@pytest.mark.parametrize("limit", [None, 90])
@pytest.mark.parametrize(
    ("build", "strategy"),
    [(roads, "ucs"), (roads, "bfs"), (maze, "astar"), (maze, "bfs"), (maze, "greedy"), (tolls, "ucs")],
)
def test_the_dict_gains_what_python_would_add(build, strategy, limit, switch_at):
    expected, _ = outcome(build, strategy, max_expansions=limit, compile=False)
    assert len(expected[-1]) > len(build()[1])
    switch_at(20)
    for compile in (None, True):
        found, stats = outcome(build, strategy, max_expansions=limit, compile=compile)
        assert found == expected and stats.compiled, stats.why_interpreted


@pytest.mark.parametrize("lazy", [False, True])
def test_a_depth_first_search_compiles_if_its_moves_are_made_at_once(lazy, switch_at):
    expected, _ = outcome(lambda: maze(lazy), "idastar", max_expansions=300, compile=False)
    switch_at(5)
    found, stats = outcome(lambda: maze(lazy), "idastar", max_expansions=300)
    assert found == expected and stats.compiled != lazy


def test_the_keys_are_there_at_each_pause(switch_at):
    def run(**options):
        problem, grid = maze()
        running = Search(problem, **options)
        return [(running.run(max_expansions=60).stats.expanded, list(grid)) for _ in range(5)]

    expected = run(compile=False)
    switch_at(20)
    assert run() == run(compile=True) == expected


def test_the_keys_are_there_after_an_exception():
    def run(**options):
        table = defaultdict(int)
        with pytest.raises(ZeroDivisionError):
            search(Problem(start=0, goal=-1, successors=lambda n: [n + 1 + table[n] // (n - 70)]), **options)
        return list(table)

    assert run(compile=True) == run(compile=False) == list(range(71))


@pytest.mark.parametrize(
    "use",
    [
        lambda table, n: len(table) % 3,
        lambda table, n: 2 * (n - 1 in table),
        lambda table, n: 2 * (60 in table),
        lambda table, n: len(table.get(n - 1, "ab")),
        lambda table, n: table[n].append(1) or len(table[n]),
        lambda table, n: len([table, {}][n % 2]) % 3,
    ],
)
def test_functions_that_could_see_the_new_keys_stay_interpreted(use, switch_at):
    def build():
        table = defaultdict(list, {n: [] for n in range(40)})
        moves = lambda n: [n + 1 + len(table[n]) + use(table, n), n + 1]  # noqa: E731
        return Problem(start=0, goal=150, successors=moves), table

    expected, _ = outcome(build, compile=False)
    switch_at(5)
    found, stats = outcome(build)
    assert found == expected and not stats.compiled
    with pytest.raises(CompileError):
        outcome(build, compile=True)


def test_a_defaultdict_that_is_also_given_as_a_function(switch_at):
    def build():
        table = defaultdict(lambda: 1)
        moves = lambda n: [n + table[n + 1], n + 2]  # noqa: E731
        return Problem(start=0, goal=150, successors=moves, heuristic=table), table

    expected, _ = outcome(build, compile=False)
    switch_at(5)
    assert outcome(build)[0] == expected


@pytest.mark.parametrize("strategy", ["beam:3", "hill", "bnb", "ids", "focal:2", "smastar:200", "climb"])
@pytest.mark.parametrize("lazy", [False, True])
def test_every_other_strategy(strategy, lazy, switch_at):
    expected, _ = outcome(lambda: maze(lazy), strategy, max_expansions=200, compile=False)
    switch_at(5)
    assert outcome(lambda: maze(lazy), strategy, max_expansions=200)[0] == expected


def test_keys_keep_their_class(switch_at):
    def build():
        table = defaultdict(int)
        return Problem(start=0, goal=99, successors=lambda n: [n + 1 + table[n > 50 or 7]]), table

    switch_at(5)
    assert repr(outcome(build)[0][-1]) == "[(7, 0), (True, 0)]"


def test_notes_that_have_been_read_are_let_go(monkeypatch):
    monkeypatch.setattr(adding, "_MOST_KEPT", 3)
    assert outcome(maze, compile=True)[0] == outcome(maze, compile=False)[0]
