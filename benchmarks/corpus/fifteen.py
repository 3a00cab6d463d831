"""The 15-puzzle: a tuple copied to a list, and a generator expression for the heuristic."""

from rumbo import Problem

WIDTH = 4
SOLVED = tuple(range(16))


def slides(tiles):
    hole = tiles.index(0)
    y, x = divmod(hole, WIDTH)
    for dy, dx in ((-1, 0), (0, -1), (0, 1), (1, 0)):
        if 0 <= y + dy < WIDTH and 0 <= x + dx < WIDTH:
            other = hole + dy * WIDTH + dx
            after = list(tiles)
            after[hole], after[other] = after[other], after[hole]
            yield tuple(after), 1


def distance(tiles):
    return sum(abs(t // WIDTH - i // WIDTH) + abs(t % WIDTH - i % WIDTH) for i, t in enumerate(tiles) if t)


def build(large):
    start = (4, 5, 7, 2, 9, 14, 12, 13, 0, 3, 6, 11, 8, 1, 15, 10)
    if large:
        start = (14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3)
    return Problem(start=start, goal=SOLVED, edges=slides, heuristic=distance)
