"""Sort a stack by flipping its top: slices, and the gap heuristic."""

import random

from rumbo import Problem


def flips(stack):
    for k in range(2, len(stack) + 1):
        yield stack[:k][::-1] + stack[k:], 1, f"flip {k}"


def gaps(stack):
    return sum(abs(a - b) > 1 for a, b in zip(stack, stack[1:] + (len(stack),)))


def build(large):
    count = 52 if large else 9
    stack = tuple(random.Random(12).sample(range(count), count))
    return Problem(start=stack, is_goal=lambda s: list(s) == sorted(s), edges=flips, heuristic=gaps)
