"""Sudoku, filling the cell with the fewest candidates first."""

from rumbo import Problem

UNITS = [[9 * r + c for c in range(9)] for r in range(9)] + [[9 * r + c for r in range(9)] for c in range(9)]
UNITS += [[27 * (b // 3) + 3 * (b % 3) + 9 * r + c for r in range(3) for c in range(3)] for b in range(9)]
PEERS = {cell: {peer for unit in UNITS if cell in unit for peer in unit} for cell in range(81)}
DIGITS = set("123456789")


def fills(grid):
    options = {
        at: DIGITS.difference(grid[p] for p in PEERS[at]) for at, mark in enumerate(grid) if mark == "."
    }
    sizes = {at: len(left) for at, left in options.items()}
    at = min(sizes, key=sizes.get)
    return [f"{grid[:at]}{digit}{grid[at + 1 :]}" for digit in sorted(options[at])]


def build(large):
    solved = "".join(str((3 * (r % 3) + r // 3 + c) % 9 + 1) for r in range(9) for c in range(9))
    start = "".join(mark if at * 7 % 11 < (3 if large else 6) else "." for at, mark in enumerate(solved))
    return Problem(start=start, is_goal=lambda grid: "." not in grid, successors=fills)
