"""Lights Out as a tuple of tuples of bools."""

from rumbo import Problem


def press(board, row, col):
    return tuple(
        tuple(not lit if abs(r - row) + abs(c - col) <= 1 else lit for c, lit in enumerate(line))
        for r, line in enumerate(board)
    )


def presses(board):
    for row in range(len(board)):
        for col in range(len(board[0])):
            yield press(board, row, col), 1, (row, col)


def build(large):
    rows, cols = (4, 6) if large else (3, 3)
    board = tuple((False,) * cols for _ in range(rows))
    for cell in range(0, 12 if large else 8, 2):
        board = press(board, *divmod(cell, cols))
    return Problem(start=board, is_goal=lambda b: not any(map(any, b)), edges=presses)
