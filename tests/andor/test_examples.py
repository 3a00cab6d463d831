import random
import re
from functools import cache

import pytest

from rumbo import AndOr, ProblemError, plan
from rumbo.examples import coins, crafting, hanoi_parts, matrix_chain


def follow(lines, fake, weight):
    """Read the printed instructions as a person would. Gives the verdict and the number of weighings."""
    at, text, weighings = 0, lines[0], 0
    while text.startswith("weigh"):
        left, right = (pan.split() for pan in text.removeprefix("weigh ").split(" against "))
        assert len(left) == len(right) == len({*left, *right}) / 2
        tilt = weight * (left.count(str(fake)) - right.count(str(fake)))
        weighings += 1
        wanted = f"{'    ' * weighings}if {coins.OUTCOMES[1 - tilt]}: "
        at = next(below for below in range(at + 1, len(lines)) if lines[below].startswith(wanted))
        text = lines[at].removeprefix(wanted)
    return text, weighings


@pytest.mark.parametrize(("count", "most"), [(3, 2), (4, 3), (12, 3), (13, 4), (39, 4), (40, 5), (120, 5)])
def test_the_weighings_find_every_fake(count, most):
    problem = coins.build(count)
    result = plan(problem)
    assert (result.cost, result.optimal) == (most, True)
    lines = list(problem.explain(result.tree))
    for fake in range(1, count + 1):
        for weight, word in ((1, "heavy"), (-1, "light")):
            verdict, weighings = follow(lines, fake, weight)
            assert verdict == f"coin {fake} is {word}" and weighings <= most


@pytest.mark.parametrize("count", [1, 2])
def test_too_few_coins_cannot_be_told_apart(count):
    assert plan(coins.build(count)).status == "unsolvable"


def test_the_moves_of_hanoi_are_legal():
    pegs = {"A": list(range(6, 0, -1)), "B": [], "C": []}
    for step in plan(hanoi_parts.build(6)).tree.steps():
        if not step.parts:
            source, target = re.findall(r"\b[ABC]\b", step.action)
            pegs[target].append(pegs[source].pop())
            assert pegs[target] == sorted(pegs[target], reverse=True)
    assert len(pegs["C"]) == 6


def test_matrices_against_the_recurrence():
    sizes = random.Random(0).choices(range(1, 60), k=41)

    @cache
    def fewest(i, j):
        cuts = (fewest(i, k) + fewest(k, j) + sizes[i] * sizes[k] * sizes[j] for k in range(i + 1, j))
        return min(cuts, default=0)

    assert plan(matrix_chain.build(sizes)).cost == fewest(0, 40)
    result = plan(matrix_chain.problem)  # the example of Cormen, Leiserson, Rivest and Stein
    assert (result.cost, *matrix_chain.brackets(result.tree)) == (15125, "((M1 (M2 M3)) ((M4 M5) M6))")


def test_crafting(oracle):
    ways = {**crafting.RECIPES, **{item: [] for item in crafting.IN_STOCK}}
    costs = oracle.cheapest(ways, crafting.IN_STOCK, "sum")
    result = plan(crafting.problem)
    assert (result.cost, result.labels["oil"]) == (costs["lantern"], "N")


@pytest.mark.parametrize("problem", [hanoi_parts.build(30), matrix_chain.build(list(range(3, 40)))])
def test_functions_compile_to_the_same_search(problem):
    slow, fast = plan(problem), plan(problem, compile=True)
    assert fast.stats.compiled and fast.stats.expanded == slow.stats.expanded
    assert (fast.cost, str(fast.tree), fast.labels) == (slow.cost, str(slow.tree), slow.labels)


def test_compiled_functions_outgrow_their_packing_and_raise_the_same_errors():
    def problem(last_cost):
        def options(state):
            n, size = state
            yield "on", last_cost if n == 499 else 1, [(n + 1, size + n * n)]

        return AndOr(start=(0, 0), options=options, is_solved=lambda state: state[0] == 500)

    assert plan(problem(2), compile=True).cost == 501
    with pytest.raises(ProblemError, match="negative"):
        plan(problem(-2), compile=True)
