"""Bridge and torch: a frozenset of names, and combinations of one or two."""

from itertools import combinations

from rumbo import Problem

MINUTES = {
    "Ada": 1, "Ben": 2, "Cy": 5, "Di": 10, "Eve": 12, "Flo": 15, "Gus": 17, "Hal": 21, "Ivy": 22, "Jo": 26,
    "Kit": 29, "Lu": 31, "Max": 36, "Ned": 40, "Oz": 41,
}  # fmt: skip


def build(large):
    everyone = frozenset(list(MINUTES)[: 15 if large else 5])

    def crossings(state):
        left, torch = state
        here = left if torch == "left" else everyone - left
        for size in (1, 2):
            for group in combinations(sorted(here), size):
                after = left - set(group) if torch == "left" else left | set(group)
                minutes = max(MINUTES[person] for person in group)
                yield (after, "right" if torch == "left" else "left"), minutes, " and ".join(group)

    return Problem(start=(everyone, "left"), is_goal=lambda state: not state[0], edges=crossings)
