"""Saturated cost partitioning (Seipp, Keller and Helmert, 2020).

The patterns take turns. Each keeps of the operators' costs only what its distances need, and leaves the rest to the
next, so their sum never overestimates. The best order depends on the state, so several are kept.
"""

from collections.abc import Callable
from random import Random

from rumbo.spaces.pddl.heuristics.patterns import DEAD_END, Pattern, Sum, index_of
from rumbo.spaces.pddl.heuristics.projector import Projector
from rumbo.spaces.pddl.heuristics.selection import refined_patterns, small_patterns

Sampler = Callable[[int, Random, int], list[list[int]]]
"""Gives the facts of the start and of at most so many other states, from walks of about so many steps."""

_SAMPLES = 150
_EFFORT_FOR_ORDERS = 1_000_000
_MOST_SUMS = 12
_MOST_IDLE_ORDERS = 6


def partitioned_sums(projector: Projector, effort: int, sample: Sampler) -> list[Sum]:
    """Choose patterns and orders for about so much work."""
    encoding, random = projector.encoding, Random(0)
    patterns = small_patterns(projector, effort // 4) + refined_patterns(projector, effort // 3, random)

    # What each pattern is worth when it has all the costs, and how much of them it then takes
    alone, appetite = {}, {}
    for pattern in dict.fromkeys(patterns):
        projector.restore_costs()
        if projector.measure(pattern, saturates=True) is not None:
            alone[pattern], appetite[pattern] = projector.table(), max(1, projector.projection.used)

    def order_for(facts: list[int], noise: float) -> list[Pattern]:
        def worth(pattern: Pattern) -> float:
            distance = alone[pattern][index_of(encoding, pattern, facts)]
            return distance / appetite[pattern] * (1 + noise * random.random())

        return sorted(alone, key=worth, reverse=True)

    first = _saturated(projector, order_for(encoding.start, 0))
    estimate = sum(table[index_of(encoding, pattern, encoding.start)] for pattern, table in first)
    if not alone or estimate >= DEAD_END:
        return [first]
    if effort < _EFFORT_FOR_ORDERS:
        return [first]
    mean_cost = max(1, sum(projector.full_costs)) / max(1, len(projector.full_costs))
    samples = sample(int(estimate / mean_cost), random, _SAMPLES)
    indices = {pattern: [index_of(encoding, pattern, facts) for facts in samples] for pattern in alone}

    def estimates(tables: Sum) -> list[int]:
        projector.work += 5 * len(samples) * len(tables)
        rows = [[0] * len(samples), *(list(map(table.__getitem__, indices[one])) for one, table in tables)]
        return [min(DEAD_END, sum(column)) for column in zip(*rows, strict=True)]

    # The largest pattern alone is often better than its share of any sum.
    largest = max(alone, key=lambda pattern: alone[pattern][indices[pattern][0]])
    sums = [
        first,
        _saturated(projector, [largest, *(one for one in order_for(samples[0], 0) if one != largest)]),
    ]
    values = list(map(estimates, sums))
    idle = 0
    while projector.work < effort and idle < _MOST_IDLE_ORDERS and len(sums) < 4 * _MOST_SUMS:
        tables = _saturated(projector, order_for(random.choice(samples), 1))
        own = estimates(tables)
        idle += 1
        if any(new > max(old) for new, *old in zip(own, *values, strict=True)):
            sums.append(tables)
            values.append(own)
            idle = 0
    return [sums[at] for at in _best_few(values)]


def _saturated(projector: Projector, order: list[Pattern]) -> Sum:
    projector.restore_costs()
    return [(pattern, projector.table()) for pattern in order if projector.measure(pattern, saturates=True)]


def _best_few(values: list[list[int]]) -> list[int]:
    """Each sum costs time in every state, so keep only those that raise the samples' estimates most."""
    chosen: list[int] = []
    best = [-1] * len(values[0])
    while len(chosen) < _MOST_SUMS:
        gains = [sum(max(0, new - old) for new, old in zip(own, best, strict=True)) for own in values]
        if max(gains) == 0:
            break
        chosen.append(gains.index(max(gains)))
        best = list(map(max, best, values[chosen[-1]]))
    return chosen
