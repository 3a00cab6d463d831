"""2048 with a fixed rule for new tiles. The board is turned with zip, and each row slid by one helper."""

from itertools import groupby

from rumbo import Problem


def slide(row):
    merged = []
    for value, run in groupby(filter(None, row)):
        pairs, odd = divmod(sum(1 for _ in run), 2)
        merged += [2 * value] * pairs + [value] * odd
    return tuple(merged + [0] * (len(row) - len(merged)))


def rotate(board, times=1):
    return board if times == 0 else rotate(tuple(zip(*board[::-1])), times - 1)


def swipes(board):
    for turns, name in enumerate(["left", "down", "right", "up"]):
        moved = rotate(tuple(map(slide, rotate(board, turns))), -turns % 4)
        if moved != board:
            cells = list(sum(moved, ()))
            cells[cells.index(0)] = 2
            yield tuple(zip(*[iter(cells)] * len(board))), 1, name.title()


def build(large):
    target = 64 if large else 16
    start = ((2, 0, 0), (0, 0, 0), (0, 0, 2))
    return Problem(start=start, is_goal=lambda board: max(map(max, board)) >= target, edges=swipes)
