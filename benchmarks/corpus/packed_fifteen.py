"""The 15-puzzle in one integer, four bits to a cell, which takes all 64."""

from rumbo import Problem

AROUND = [
    [other for other in range(16) if abs(cell // 4 - other // 4) + abs(cell % 4 - other % 4) == 1]
    for cell in range(16)
]


def pack(tiles):
    return sum(tile << 4 * cell for cell, tile in enumerate(tiles))


def slides(board):
    blank = next(cell for cell in range(16) if board >> 4 * cell & 0xF == 0)
    for cell in AROUND[blank]:
        tile = board >> 4 * cell & 0xF
        yield board & ~(0xF << 4 * cell) | tile << 4 * blank


def manhattan(board):
    total = 0
    for cell in range(16):
        if tile := board & 0xF:
            total += abs(cell // 4 - tile // 4) + abs(cell % 4 - tile % 4)
        board >>= 4
    return total


def build(large):
    easy = 4, 1, 2, 3, 8, 5, 6, 7, 9, 13, 10, 11, 12, 14, 15, 0
    hard = 4, 7, 14, 13, 10, 3, 9, 12, 11, 5, 6, 15, 1, 2, 8, 0
    return Problem(
        start=pack(hard if large else easy), goal=pack(range(16)), successors=slides, heuristic=manhattan
    )
