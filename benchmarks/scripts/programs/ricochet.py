"""Robots slide until they hit something, and two must stop on the targets. Breadth-first, on frozensets."""

import random

SIDE = 12
rng = random.Random(5)
WALLS = {(rng.randrange(1, SIDE - 1), rng.randrange(1, SIDE - 1)) for _ in range(16)}
WALLS |= {cell for i in range(SIDE) for cell in [(i, -1), (i, SIDE), (-1, i), (SIDE, i)]}


def slide(robot, dx, dy, robots):
    x, y = robot
    while (x + dx, y + dy) not in WALLS and (x + dx, y + dy) not in robots:
        x += dx
        y += dy
    return x, y


def moves(robots):
    for robot in robots:
        for dx, dy in (0, 1), (1, 0), (0, -1), (-1, 0):
            stop = slide(robot, dx, dy, robots)
            if stop != robot:
                yield robots - {robot} | {stop}


def searches(size=1):
    floor = [(x, y) for x in range(SIDE) for y in range(SIDE) if (x, y) not in WALLS]
    targets = set(random.Random(size).sample(floor, 2))
    corners = frozenset([(0, 0), (0, SIDE - 1), (SIDE - 1, 0), (SIDE - 1, SIDE - 1)])
    yield dict(start=corners, is_goal=lambda robots: targets <= robots, successors=moves)
