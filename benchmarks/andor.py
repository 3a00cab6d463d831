"""AO* beside a memoised recursion on the same functions, and compiled beside interpreted."""

import math
import random
import sys
import threading
from functools import cache, partial

from benchmarks.harness import Job, command, timed
from rumbo import AndOr, plan
from rumbo.examples import coins, matrix_chain


def matrices(count):
    rng = random.Random(count)
    return matrix_chain.build([rng.randint(5, 100) for _ in range(count + 1)])


def knapsack(count):
    """The least value to leave behind."""
    rng = random.Random(count)
    weights, values = rng.choices(range(1, 50), k=count), rng.choices(range(1, 100), k=count)

    def options(state):
        item, room = state
        yield "leave", values[item], [(item + 1, room)]
        if weights[item] <= room:
            yield "take", 0, [(item + 1, room - weights[item])]

    return AndOr(start=(0, 8 * count), options=options, is_solved=lambda state: state[0] == count)


def chain(length):
    def options(left):
        return [("on", 1, [left - 1])]

    return AndOr(start=length, options=options, is_solved=lambda left: left == 0)


def ladder(length):
    """Two chains of nearly equal cost, between which strict AO* would change its mind at each step."""

    def options(node):
        if node == 0:
            return [("odd", 1, [1]), ("even", 2, [2])]
        return [("on", 2, [node + 2])]

    return AndOr(start=0, options=options, is_solved=lambda node: node > length)


def tree(depth):
    """Two options of two parts at each node, none shared, at costs from 1 to 100."""
    leaves = 4**depth

    def options(node):
        for side in range(2):
            first = 4 * node + 2 * side
            yield side, 1 + first * 2654435761 % 1000003 % 100, [first, first + 1]

    return AndOr(start=1, options=options, is_solved=lambda node: node >= leaves)


def slippery_grid(side):
    """Cycles everywhere: a step may also slip a cell nearer the corner, and both ends need a plan."""

    def options(cell):
        row, column = cell
        for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            r, c = row + down, column + right
            if 0 <= r < side and 0 <= c < side:
                cost = 1 + (r * 7919 + c * 104729 + down) % 9
                yield (down, right), cost, [(r, c), (max(r - 1, 0), c)]

    return AndOr(
        start=(side - 1, side - 1), options=options, is_solved=lambda cell: cell == (0, 0), combine="max"
    )


def blind_coins(count):
    return coins.build(count).replace(heuristic=None)


def rumbo(build, size, **options):
    problem = build(size)
    if options.get("compile"):
        plan(problem, **options)
    return timed(lambda: plan(problem, **options).cost, repeat=2)


def memoised(build, size):
    """It finds the cost alone, and cannot take cycles."""
    problem = build(size)
    options, is_solved = problem.options, problem.is_solved
    join = sum if problem.combine == "sum" else max

    def solve():
        @cache
        def cost(subproblem):
            if is_solved(subproblem):
                return 0
            best = math.inf
            for _, price, parts in options(subproblem):
                total = price + join(map(cost, parts))
                if total < best:
                    best = total
            return best

        return cost(problem.start)

    timings = []
    sys.setrecursionlimit(10**7)
    threading.stack_size(1 << 30)
    thread = threading.Thread(target=lambda: timings.append(timed(solve, repeat=2)))
    thread.start()
    thread.join()
    return timings[0]


def jobs():
    for name, build, sizes in (
        ("matrices, no estimate", matrices, (100, 215)),
        ("knapsack, no estimate", knapsack, (150,)),
        ("chain, no estimate", chain, (10_000, 100_000)),
        ("two rival chains, no estimate", ladder, (10_000, 100_000)),
        ("tree, no estimate, depth", tree, (8, 10)),
        ("coins, no estimate", blind_coins, (60,)),
        ("coins, with the estimate", coins.build, (60,)),
        ("grid with cycles, side", slippery_grid, (50, 158)),
    ):
        for size in sizes:
            entries = {
                "rumbo": partial(rumbo, build, size, compile=False),
                "rumbo, compiled": partial(rumbo, build, size, compile=True),
            }
            if build is not slippery_grid:
                entries["functools.cache"] = partial(memoised, build, size)
            yield Job(f"AND/OR: {name}: {size:,}", entries)
    solve = partial(command, "python", "-m", "rumbo", "solve", "coins", "--set", "coins=39")
    yield Job(
        "AND/OR: the whole command, 39 coins",
        {"rumbo": solve, "rumbo, compiled": partial(solve, "--compile")},
    )
