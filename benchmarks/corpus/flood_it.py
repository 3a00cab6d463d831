"""Flood-It: each move runs a flood fill of its own, with a local set and a deque."""

import random
from collections import deque

from rumbo import Problem


def region(board, size):
    seen, queue = {0}, deque([0])
    while queue:
        cell = queue.popleft()
        r, c = divmod(cell, size)
        for nr, nc in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            other = nr * size + nc
            if 0 <= nr < size and 0 <= nc < size and other not in seen and board[other] == board[0]:
                seen.add(other)
                queue.append(other)
    return seen


def build(large):
    size, colours = (11, 6) if large else (4, 3)
    start = tuple(random.Random(13).choices(range(colours), k=size * size))

    def floods(board):
        mine = region(board, size)
        for colour in range(colours):
            if colour != board[0]:
                yield tuple(colour if cell in mine else old for cell, old in enumerate(board))

    return Problem(
        start=start,
        is_goal=lambda b: len(set(b)) == 1,
        successors=floods,
        heuristic=lambda b: len(set(b)) - 1,
    )
