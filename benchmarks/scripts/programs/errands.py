"""Walking distances between many pairs of places in a town. Short A* searches in a loop, on a list of strings."""

import random

SIDE = 60
DIRECTIONS = {"N": (-1, 0), "S": (1, 0), "W": (0, -1), "E": (0, 1)}
rng = random.Random(3)
TOWN = ["".join("#" if rng.random() < 0.3 else "." for _ in range(SIDE)) for _ in range(SIDE)]


def walk(place):
    row, col = place
    steps = []
    for dr, dc in DIRECTIONS.values():
        r, c = row + dr, col + dc
        if 0 <= r < SIDE and 0 <= c < SIDE and TOWN[r][c] == ".":
            steps.append(((r, c), 1))
    return steps


def errand(home, shop):
    def blocks_away(place):
        return abs(place[0] - shop[0]) + abs(place[1] - shop[1])

    return dict(start=home, is_goal=lambda place: place == shop, edges=walk, heuristic=blocks_away)


def searches(size=2050):
    streets = [(r, c) for r in range(SIDE) for c in range(SIDE) if TOWN[r][c] == "."]
    choose = random.Random(4).choice
    for _ in range(size):
        yield errand(choose(streets), choose(streets))
