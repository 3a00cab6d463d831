"""Rush Hour: slide the cars until A reaches the right edge. In a board, o is empty and x is a wall."""

from collections.abc import Iterator
from math import isqrt

from rumbo import Problem, ProblemError

Cars = tuple[int, ...]  # the first cell of each car; A comes first


def build(start: str = "BBoCoo DooCoE DAACoE DFFFoo ooGoHH IIGooo") -> Problem:
    board = "".join(start.split()).replace(".", "o")
    side = isqrt(len(board))
    names = sorted(set(board) - {"o", "x"}, key=lambda name: (name != "A", name))
    firsts = tuple(board.index(name) for name in names)
    lengths = [board.count(name) for name in names]
    strides = [1 if name * 2 in board else side for name in names]
    walls = [cell == "x" for cell in board]

    def cells(car: int, first: int) -> range:
        return range(first, first + lengths[car] * strides[car], strides[car])

    def draw(cars: Cars) -> str:
        shown = {cell: names[car] for car, first in enumerate(cars) for cell in cells(car, first)}
        text = "".join(shown.get(cell, "x" if wall else ".") for cell, wall in enumerate(walls))
        return "\n".join(text[at : at + side] for at in range(0, len(text), side))

    def slides(cars: Cars) -> Iterator[tuple[Cars, int, tuple[str, int]]]:
        filled = list(walls)
        for car, first in enumerate(cars):
            for cell in cells(car, first):
                filled[cell] = True
        for car, first in enumerate(cars):
            stride = strides[car]
            place = first % side if stride == 1 else first // side
            for way, nose, room in ((-1, 0, place), (1, lengths[car] - 1, side - lengths[car] - place)):
                for distance in range(1, room + 1):
                    if filled[first + (nose + way * distance) * stride]:
                        break
                    moved = list(cars)
                    moved[car] += way * distance * stride
                    yield tuple(moved), 1, (names[car], way * distance)

    in_rows = "AA" in board and all(
        f % side + n <= side for f, n, s in zip(firsts, lengths, strides, strict=True) if s == 1
    )
    if side**2 != len(board) or not in_rows or draw(firsts).replace("\n", "").replace(".", "o") != board:
        raise ProblemError("a board is a square of straight cars, row by row, with AA lying along a row")
    return Problem(
        start=firsts, edges=slides, is_goal=lambda cars: cars[0] % side + lengths[0] == side, show=draw
    )


problem = build()
