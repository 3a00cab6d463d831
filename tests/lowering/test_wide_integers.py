"""Integers of more than 64 bits: found in the data, or met in mid-search."""

import math
import random

import pytest

from rumbo import AndOr, BestFirst, Game, Problem, best_move, plan, search
from tests.lowering.agreement import assert_agrees, check, define, lower

EXPRESSIONS = """
    a + b, a - b, -a, ~a, abs(a), a & b, a | b, a ^ b, a & 255, a % 2**64, a // 2**65, a >> 70, a * b
    a // b, a % b, a % 1000003, a // -7, divmod(a, 10**20)
    a < b, a <= b, a == b, a > 5, a < float(b), a == float(a), a >= math.inf, float(a), a + 0.5, max(a, b), not a
    a << b % 90, a >> b % 300, (a % 99) ** (b % 27), a.bit_length(), a.bit_count(), int(a), len({a, b, 1.0, 0})
    bin(a).count("1"), format(a, "070b"), "%d" % a, int(format(a, "b"), 2), pow(a, 3, 2**61 - 1)
""".strip().splitlines()


def pairs(count):
    rng = random.Random(1)

    def number():
        bits = rng.choice([0, 1, 8, 53, 62, 63, 64, 65, 93])
        return rng.choice([1, -1]) * rng.choice([2**bits, 2**bits - 1, 2**bits + 1, rng.getrandbits(bits)])

    return [(number(), number()) for _ in range(count)]


def function(line):
    return define(f"def f(x):\n    a, b = x\n    return {line.strip()}\n", math=math)


@pytest.mark.parametrize("line", EXPRESSIONS)
def test_as_lowered_source(line):
    check(function(line), *pairs(40))


def test_as_machine_code():
    listed, samples = list(map(function, EXPRESSIONS[:4])), pairs(600)
    compiled = lower(*listed, samples=samples).load()
    for at, one in enumerate(listed):
        for sample in samples:
            assert_agrees(compiled, str(at), one, sample)


def test_division_of_every_length():
    rng, divide = random.Random(2), function("divmod(a, b)")

    def number():
        bits = rng.randrange(1, 190)
        return rng.choice([1, -1]) * rng.choice([2**bits, 2**bits - 1, rng.getrandbits(bits) + 1])

    samples = [(number(), number()) for _ in range(1500)]
    # A quotient is most easily off by one just beside a multiple of the divisor.
    samples += [(a - a % b + rng.choice([-1, 0, 1]), b) for a, b in samples]
    compiled = lower(divide, samples=samples).load()
    for sample in samples:
        assert_agrees(compiled, "0", divide, sample)


@pytest.mark.parametrize(
    "line",
    ["a << 70 | b", "a * 2**62 * b", "a + (2**63 - 1) + b", "-(a - 2**63)", "int('1' * 70, 2) + a", "a**40"],
)
def test_what_overflows_is_lowered_again(line):
    check(function(line), (0, 0), (3, -2))


def both_ways(solve, *parts, **options):
    compiled = solve(*parts, compile=True, **options)
    assert compiled.stats.compiled
    return solve(*parts, **options), compiled


def knight_moves(state):
    cell, visited = state
    for rows, columns in ((1, 2), (2, 1), (-1, 2), (2, -1), (1, -2), (-2, 1)):
        row, column = cell // 8 + rows, cell % 8 + columns
        if 0 <= row < 8 and 0 <= column < 8 and not visited >> 8 * row + column & 1:
            yield 8 * row + column, visited | 1 << 8 * row + column


@pytest.mark.parametrize("strategy", ["bfs", BestFirst(lambda node: node.g)])
def test_a_bitboard_that_reaches_its_last_cell(strategy):
    problem = Problem(start=(0, 1), is_goal=lambda state: state[1] >> 63, successors=knight_moves)
    plain, compiled = both_ways(search, problem, strategy)
    assert (compiled.path, compiled.stats.generated) == (plain.path, plain.stats.generated)
    assert compiled.path[-1][1] >= 2**63


def test_workers_that_widen_apart():
    problem = Problem(
        start=(0, 1), is_goal=lambda s: s[1] >> 63 and s[1].bit_count() > 9, successors=knight_moves
    )
    assert search(problem, "ids", compile=True, workers=2).path == search(problem, "ids").path


def test_a_game():
    game = Game(
        start=1,
        moves=lambda n: [1, 2, 3],
        play=lambda n, move: n << 12 | move,
        mover_score=lambda n: n % 1009 - 500,
    )
    plain, compiled = both_ways(best_move, game, max_depth=8)
    assert (compiled.value, compiled.line) == (plain.value, plain.line)


def test_a_plan():
    problem = AndOr(
        start=1,
        options=lambda n: [("small", 1, [n << 20]), ("both", 1, [n << 30, n << 40])],
        is_solved=lambda n: n > 2**62 * 1000.0,
    )
    plain, compiled = both_ways(plan, problem)
    assert (compiled.cost, str(compiled.tree)) == (plain.cost, str(plain.tree))
