"""The counterfeit coin: find it, and whether it is heavy or light, in the fewest weighings at worst."""

from collections.abc import Iterator

from rumbo import AndOr, ProblemError
from rumbo.andor import Plan

# So many coins may be heavy or light, so many only heavy, and so many only light. The rest are genuine.
Doubt = tuple[int, int, int]
Weighing = tuple[Doubt, Doubt]  # the two pans. Genuine coins make up the one with fewer
OUTCOMES = ("the left pan sinks", "they balance", "the right pan sinks")


def answers(doubt: Doubt) -> int:
    return 2 * doubt[0] + doubt[1] + doubt[2]


def fewest_weighings(doubt: Doubt) -> int:
    """A weighing has three outcomes, so at best it leaves a third of the answers."""
    weighings = 0
    while 3**weighings < answers(doubt):
        weighings += 1
    return weighings


def splits(coins: int) -> Iterator[tuple[int, int]]:
    """Coins of one sort on the two pans. Sharing them out evenly loses nothing."""
    for used in range(coins + 1):
        yield used - used // 2, used // 2
        if used % 2:
            yield used // 2, used - used // 2


def build(coins: int = 12) -> AndOr:
    if coins < 1:
        raise ProblemError(f"there must be at least one coin, not {coins}")

    def options(doubt: Doubt) -> Iterator[tuple[Weighing, int, list[Doubt]]]:
        either, heavy, light = doubt
        genuine = coins - either - heavy - light
        for e1, e2 in splits(either):
            for h1, h2 in splits(heavy):
                for l1, l2 in splits(light):
                    if 0 <= e1 + h1 + l1 - (e2 + h2 + l2) <= genuine:
                        left = (0, e1 + h1, e2 + l2)
                        level = (either - e1 - e2, heavy - h1 - h2, light - l1 - l2)
                        right = (0, e2 + h2, e1 + l1)
                        if doubt not in (left, level, right):
                            yield ((e1, h1, l1), (e2, h2, l2)), 1, [left, level, right]

    return AndOr(
        start=(coins, 0, 0),
        options=options,
        is_solved=lambda doubt: answers(doubt) <= 1,
        heuristic=fewest_weighings,
        combine="max",
        explain=lambda plan: instructions(plan, coins, set(range(1, coins + 1)), set(range(1, coins + 1))),
    )


def instructions(plan: Plan, coins: int, heavy: set[int], light: set[int]) -> Iterator[str]:
    """The plan with the coins numbered, given those that may be heavy and those that may be light."""
    if plan.given:
        yield f"coin {min(heavy | light)} is {'heavy' if heavy else 'light'}"
        return
    sorts = [iter(sorted(sort)) for sort in (heavy & light, heavy - light, light - heavy)]
    left, right = (
        {next(sort) for sort, count in zip(sorts, pan, strict=True) for _ in range(count)}
        for pan in plan.action
    )
    genuine = [coin for coin in range(1, coins + 1) if coin not in heavy and coin not in light]
    right.update(genuine[: len(left) - len(right)])
    yield f"weigh {' '.join(map(str, sorted(left)))} against {' '.join(map(str, sorted(right)))}"
    doubts = (
        (heavy & left, light & right),
        (heavy - left - right, light - left - right),
        (heavy & right, light & left),
    )
    for outcome, part, doubt in zip(OUTCOMES, plan.parts, doubts, strict=True):
        if any(doubt):
            first, *rest = instructions(part, coins, *doubt)
            yield f"    if {outcome}: {first}"
            yield from (f"    {line}" for line in rest)


problem = build()
