"""Reach a target by arithmetic, with a table of operations and a multiset of numbers."""

import operator

from rumbo import Problem

OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a // b if a % b == 0 else None,
}


def edges(numbers):
    for i, small in enumerate(numbers):
        for j in range(i + 1, len(numbers)):
            rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
            for sign, operation in OPERATIONS.items():
                value = operation(numbers[j], small)
                if value:
                    yield tuple(sorted(rest + [value])), 1, f"{numbers[j]} {sign} {small} = {value}"


def build(large):
    numbers, target = ((2, 3, 7, 9, 25, 50, 75), 987_653) if large else ((2, 3, 7, 25), 171)
    return Problem(start=numbers, is_goal=lambda left: target in left, edges=edges)
