"""Random AND/OR graphs, and the brute force that their plans are held to."""

import math
import random
from types import SimpleNamespace

import pytest

from rumbo import AndOr


def cheapest(options, solved, combine, rounds=None):
    """Every subproblem's cost, by rounds from infinity: after n, the best of the plans at most n deep."""
    join = sum if combine == "sum" else lambda costs: max(costs, default=0)
    costs = {node: 0 if node in solved else math.inf for node in options}
    for _ in range(len(options) if rounds is None else rounds):
        before = costs
        costs = {
            node: min([before[node], *(cost + join([before[p] for p in parts]) for _, cost, parts in listed)])
            for node, listed in options.items()
        }
        if costs == before:
            break
    return costs


def random_case(seed, combine, size=None, cycles=None):
    rng = random.Random(seed)
    size = size or rng.choice([2, 4, 7, 12])
    cycles = seed % 2 if cycles is None else cycles
    prices = rng.choice([[0, 0, 1], [1], range(10), [0.0, 0.1, 0.7, 1.3, 2.9]])
    options = {}
    for node in range(size):
        later = range(size) if cycles else range(node + 1, min(size, node + 12))
        options[node] = [
            (f"{node}.{at}", rng.choice(prices), rng.choices(later, k=rng.choice([0, *[1, 2, 2, 3] * 4])))
            for at in range(rng.choice([0, *[1, 2, 3] * 3]) if later else 0)
        ]
    solved = {node for node in range(size) if rng.random() < (0.2 if node else 0.02)}
    costs = cheapest(options, solved, combine)
    heuristic = None
    if rng.random() < 0.7:  # admissible, and far from consistent
        heuristic = {
            node: rng.choice([0, 5, math.inf]) if cost == math.inf else rng.choice([0, cost // 2, cost])
            for node, cost in costs.items()
        }
    problem = AndOr(start=0, options=options, is_solved=solved, heuristic=heuristic, combine=combine)
    return SimpleNamespace(problem=problem, options=options, solved=solved, costs=costs, combine=combine)


def check(case, result):
    """The plan is of real options, rests on solved leaves, never needs itself, and costs what it says."""
    for node, label in result.labels.items():
        assert label == ("N" if case.costs[node] == math.inf else "S")
    if not result:
        assert result.tree is None and result.cost is None
        return None
    below, heights = {}, {}
    for step in result.tree.subplans():
        assert result.labels[step.problem] == "S"
        below[step] = {node for part in step.parts for node in (part.problem, *below[part])}
        heights[step] = (not step.given) + max((heights[part] for part in step.parts), default=0)
        assert step.problem not in below[step]
        if step.given:
            assert step.problem in case.solved and (step.action, step.parts, step.cost) == (None, [], 0)
            continue
        ((cost, parts),) = [option[1:] for option in case.options[step.problem] if option[0] == step.action]
        assert parts == [part.problem for part in step.parts]
        costs = [part.cost for part in step.parts]
        assert step.cost == pytest.approx(
            cost + (sum(costs) if case.combine == "sum" else max(costs, default=0))
        )
    assert result.tree.problem == 0 and result.tree.cost == result.cost
    return heights[result.tree]


@pytest.fixture
def oracle():
    return SimpleNamespace(case=random_case, check=check, cheapest=cheapest)


@pytest.fixture(params=["sum", "max"])
def combine(request):
    return request.param
