"""AO* beside a memoised recursion on the same functions, and compiled beside interpreted."""

from functools import partial

from benchmarks.harness import Job, command, timed
from benchmarks.scripts import recursions
from rumbo import AndOr, plan
from rumbo.examples import coins


def scripted(name, size):
    return AndOr(**getattr(recursions, name)(size))


matrices, knapsack, chain, ladder, tree = (
    partial(scripted, name) for name in ("matrices", "knapsack", "chain", "ladder", "tree")
)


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
    problem = build(size)
    solve = partial(
        recursions.cheapest_plan, problem.start, problem.options, problem.is_solved, problem.combine
    )
    return recursions.with_deep_stack(lambda: timed(solve, repeat=2))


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
