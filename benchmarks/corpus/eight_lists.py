"""The 8-puzzle as a list of lists that is deep-copied, with `freeze` for its key."""

import copy

from rumbo import Problem, freeze

GOAL = [[1, 2, 3], [4, 5, 6], [7, 8, None]]


def find_blank(board):
    for i in range(3):
        for j in range(3):
            if board[i][j] is None:
                return i, j
    raise ValueError("no blank")


def successors(board):
    i, j = find_blank(board)
    directions = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    result = []
    for di, dj in directions.values():
        if 0 <= i + di < 3 and 0 <= j + dj < 3:
            new = copy.deepcopy(board)
            new[i][j], new[i + di][j + dj] = new[i + di][j + dj], None
            result.append(new)
    return result


def build(large):
    start = [[8, 6, 7], [2, 5, 4], [3, None, 1]] if large else [[4, 1, 3], [7, 2, 6], [5, 8, None]]
    return Problem(start=start, goal=GOAL, successors=successors, key=freeze)
