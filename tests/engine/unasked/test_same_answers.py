"""With no options, nothing but the time differs from the interpreted search, whenever the switch comes."""

from dataclasses import replace
from itertools import islice

import pytest

from benchmarks import corpus
from rumbo import (
    AndOr,
    BestFirst,
    Problem,
    Search,
    best_move,
    best_paths,
    count_solutions,
    distances,
    maximize,
    plan,
    search,
    search_many,
    solutions,
)
from rumbo.examples import tictactoe
from rumbo.spaces import sliding_tiles

SIZE = 14


def steps(cell):
    row, column = cell
    for name, down, right in (("down", 1, 0), ("right", 0, 1), ("up", -1, 0), ("left", 0, -1)):
        r, c = row + down, column + right
        if 0 <= r < SIZE and 0 <= c < SIZE and (r * 7 + c * 3) % 11 != 4:
            yield (r, c), 1 + (r * c + row * column) % 3, name


def far(cell):
    return 2 * SIZE - 2 - cell[0] - cell[1]


FIELD = Problem(start=(0, 0), goal=(SIZE - 1, SIZE - 1), edges=steps, reverse_edges=steps, heuristic=far)


def outline(result):
    counts = replace(result.stats, seconds=0, compiled=False)
    return result.status, result.path, result.actions, repr(result.cost), result.optimal, result.bound, counts


STRATEGIES = """bfs dfs ucs greedy astar astar:2 astar:2,anytime beam:3 hill idastar ids bnb bnb:depth_first
    focal:0.5 smastar:300 bidirectional annealing"""


@pytest.mark.parametrize(
    "strategy", [*STRATEGIES.split(), BestFirst(lambda node: node.g + 2 * node.h)], ids=str
)
def test_every_strategy(strategy, switch_at):
    expected = search(FIELD, strategy, compile=False, max_expansions=3000)
    for steps in (0, 1, 7, 20):
        switch_at(steps)
        result = search(FIELD, strategy, max_expansions=3000)
        assert outline(result) == outline(expected)
        assert result.stats.compiled or expected.stats.tested <= steps + 1


@pytest.mark.parametrize(
    "name", ["bridge", "eight_lists", "flights", "missionaries", "terrain", "word_ladder"]
)
def test_programs_in_other_styles(name, switch_at):
    problem = corpus.build(name)
    expected = search(problem, compile=False)
    switch_at(5)
    result = search(problem)
    assert result.stats.compiled and outline(result) == outline(expected)


def test_a_long_search_goes_over_by_the_clock_and_a_short_one_does_not():
    def counting(goal):
        return Problem(start=0, goal=goal, successors=lambda n: [n + 1, 2 * n] if n < goal else [])

    assert not search(counting(50)).stats.compiled
    assert search(counting(3_000_001)).stats.compiled


def test_many_short_searches_count_as_one_long_one():
    results = (search(FIELD.replace(start=(0, n % 5)), "ids", max_expansions=3000) for n in range(2000))
    assert any(result.stats.compiled for result in results)


def test_solutions_in_order(switch_at):
    stairs = Problem(start=0, goal=40, successors=lambda n: [m for m in (n + 1, n + 2) if m <= 40])
    expected = [outline(result) for result in islice(solutions(stairs, "dfs", compile=False), 30)]
    switch_at(3)
    results = list(islice(solutions(stairs, "dfs"), 30))
    assert results[0].stats.compiled and list(map(outline, results)) == expected


def test_the_other_questions(switch_at):
    stairs = Problem(start=0, goal=18, successors=lambda n: [m for m in (n + 1, n + 2) if m <= 18])

    def answers(**options):
        cheapest, reached = best_paths(FIELD, **options), distances(FIELD, **options)
        highest = maximize(
            start=0,
            successors=lambda n: [m for m in (n + 7, n + 11) if m <= 300],
            value=lambda n: n * 37 % 101,
            **options,
        )
        batch = search_many([FIELD, FIELD.replace(start=(1, 1))], **options)
        compiled = [each.stats.compiled for each in (reached, highest, *batch)]
        return compiled, (
            [outline(result) for result in cheapest],
            cheapest.count,
            list(reached.items()),
            reached.path((5, 5)),
            outline(highest),
            list(map(outline, batch)),
            count_solutions(stairs, **options),
        )

    _, expected = answers(compile=False)
    switch_at(10)
    assert answers() == ([True] * 4, expected)


def chain(span):
    low, high = span
    return [(cut, (low * cut + high) % 7, [(low, cut), (cut, high)]) for cut in range(low + 1, high)]


@pytest.mark.parametrize("strategy", [None, "dfs", "astar"])
def test_plans(strategy, switch_at):
    problem = AndOr(start=(0, 7), options=chain, is_solved=lambda span: span[1] - span[0] == 1)
    expected = plan(problem, strategy, compile=False)
    switch_at(3)
    result = plan(problem, strategy)
    assert result.stats.compiled and (result.cost, str(result.tree)) == (expected.cost, str(expected.tree))
    assert replace(result.stats, seconds=0, compiled=False) == replace(expected.stats, seconds=0)


@pytest.mark.parametrize("strategy", ["minimax", "alphabeta", "scout", "sss"])
def test_games(strategy, switch_at):
    game = tictactoe.build()
    expected = best_move(game, strategy, max_depth=4, compile=False)
    switch_at(50)
    result = best_move(game, strategy, max_depth=4)
    assert result.stats.compiled and (result.value, result.line) == (expected.value, expected.line)
    assert replace(result.stats, seconds=0, compiled=False) == replace(expected.stats, seconds=0)


def test_resuming_and_stepping(switch_at):
    def run(**options):
        running = Search(FIELD, "ucs", **options)
        stages = [outline(running.run(max_expansions=40)) for _ in range(2)]
        assert running.step() is None
        return [*stages, outline(running.run())], running.stats().compiled

    expected, _ = run(compile=False)
    switch_at(50)
    assert run() == (expected, True)


@pytest.mark.parametrize("strategy", ["idastar", "ids", "astar", "bidirectional", "bnb:depth_first"])
def test_the_two_engines_can_be_compared_after_any_step(strategy, switch_at):
    board = sliding_tiles("1 4 2 7 0 5 3 6 8")
    for steps in range(60):
        switch_at(steps)
        assert search(board, strategy, max_depth=12, max_expansions=500).stats.why_interpreted is None
