"""A library's call behind a memo: a robot asks a k-d tree how far each cell is from a charger."""

import random

TURNS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


def build(large):
    from scipy.spatial import cKDTree

    side, dice = 60 if large else 10, random.Random(5)
    tree, known = cKDTree([(dice.uniform(0, side), dice.uniform(0, side)) for _ in range(40)]), {}

    def risk(x, y):
        if (x, y) not in known:
            known[x, y] = int(tree.query((x, y))[0])
        return known[x, y]

    def edges(state):
        x, y, heading, speed = state
        for turned in ((heading - 1) % 8, heading, (heading + 1) % 8):
            for faster in range(max(1, speed - 1), min(5, speed + 1) + 1):
                to_x, to_y = x + faster * TURNS[turned][0], y + faster * TURNS[turned][1]
                if 0 <= to_x < side and 0 <= to_y < side:
                    yield (to_x, to_y, turned, faster), 2 * faster + risk(to_x, to_y)

    arguments = {
        "start": (0, 0, 0, 1),
        "is_goal": lambda state: state[:2] == (side - 1, side - 1),
        "edges": edges,
    }
    return arguments, lambda: len(known)
