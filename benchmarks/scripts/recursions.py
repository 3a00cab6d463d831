"""Problems that a person would solve by a memoised recursion, as a script that is timed whole.

`python recursions.py recursion|rumbo|interpreted PROGRAM SIZE` prints the answer. Each program gives the parts of an
`AndOr`, or the arguments of `maximize`.
"""

# ruff: noqa: C408

import math
import random
import sys
import threading
from functools import cache


def matrices(count):
    rng = random.Random(count)
    sides = [rng.randint(5, 100) for _ in range(count + 1)]

    def options(span):
        first, last = span
        for cut in range(first + 1, last):
            yield cut, sides[first] * sides[cut] * sides[last], [(first, cut), (cut, last)]

    return dict(start=(0, count), options=options, is_solved=lambda span: span[1] - span[0] == 1)


def knapsack(count):
    """The least value to leave behind."""
    rng = random.Random(count)
    weights, values = rng.choices(range(1, 50), k=count), rng.choices(range(1, 100), k=count)

    def options(state):
        item, room = state
        yield "leave", values[item], [(item + 1, room)]
        if weights[item] <= room:
            yield "take", 0, [(item + 1, room - weights[item])]

    return dict(start=(0, 8 * count), options=options, is_solved=lambda state: state[0] == count)


def chain(length):
    def options(left):
        return [("on", 1, [left - 1])]

    return dict(start=length, options=options, is_solved=lambda left: left == 0)


def ladder(length):
    """Two chains of nearly equal cost, between which strict AO* would change its mind at each step."""

    def options(node):
        if node == 0:
            return [("odd", 1, [1]), ("even", 2, [2])]
        return [("on", 2, [node + 2])]

    return dict(start=0, options=options, is_solved=lambda node: node > length)


def tree(depth):
    """Two options of two parts at each node, none shared, at costs from 1 to 100."""
    leaves = 4**depth

    def options(node):
        for side in range(2):
            first = 4 * node + 2 * side
            yield side, 1 + first * 2654435761 % 1000003 % 100, [first, first + 1]

    return dict(start=1, options=options, is_solved=lambda node: node >= leaves)


def loot(count):
    """A knapsack to maximize, with the worth so far in the state."""
    rng = random.Random(count)
    weights, worths = rng.choices(range(1, 20), k=count), rng.choices(range(1, 10), k=count)

    def choices(state):
        item, room, worth = state
        if item < count:
            if weights[item] <= room:
                yield item + 1, room - weights[item], worth + worths[item]
            yield item + 1, room, worth

    return dict(start=(0, 4 * count, 0), successors=choices, value=lambda state: state[2])


def climb(length):
    """Every step sets a record, on a path that is as long as the search."""
    return dict(start=0, successors=lambda n: [n + 1, n + 2] if n < length else [], value=lambda n: n)


def valves(count):
    """Visit places in the time allowed. Each pays its rate for the time that is then left."""
    rng = random.Random(count)
    rates = rng.choices(range(1, 25), k=count)
    minutes = [[rng.randint(2, 7) for _ in range(count)] for _ in range(count)]

    def visits(state):
        here, left, opened, gain = state
        return [
            (there, later, opened | 1 << there, gain + later * rates[there])
            for there in range(count)
            if not opened >> there & 1 and (later := left - minutes[here][there]) > 0
        ]

    return dict(start=(0, 24, 1, 0), successors=visits, value=lambda state: state[3])


def cheapest_plan(start, options, is_solved, combine="sum"):
    """It finds the cost alone, and cannot take cycles."""
    join = sum if combine == "sum" else max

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

    return cost(start)


def highest_value(start, successors, value):
    """It finds the value alone, and cannot take cycles."""

    @cache
    def highest(state):
        best = value(state)
        for child in successors(state):
            found = highest(child)
            if found > best:
                best = found
        return best

    return highest(start)


def with_deep_stack(action):
    answers = []
    sys.setrecursionlimit(10**7)
    threading.stack_size(1 << 30)
    thread = threading.Thread(target=lambda: answers.append(action()))
    thread.start()
    thread.join()
    return answers[0]


def solve(way, parts):
    if way == "recursion":
        return with_deep_stack(lambda: (cheapest_plan if "options" in parts else highest_value)(**parts))
    import rumbo

    options = {"compile": False} if way == "interpreted" else {}
    if "options" in parts:
        return rumbo.plan(rumbo.AndOr(**parts), **options).cost
    return rumbo.maximize(**parts, **options).value


if __name__ == "__main__":
    way, program, size = sys.argv[1:]
    print(solve(way, globals()[program](int(size))))
