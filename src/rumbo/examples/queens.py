"""Eight queens, built row by row: a state is the column of each queen so far."""

from rumbo import DepthFirst, Problem

Queens = tuple[int, ...]


def is_free(queens: Queens, row: int, column: int) -> bool:
    return all(other != column and abs(other - column) != row - above for above, other in enumerate(queens))


def build(n: int = 8) -> Problem:
    def place(queens: Queens) -> list[Queens]:
        return [(*queens, column) for column in range(n) if is_free(queens, len(queens), column)]

    def attacked(queens: Queens) -> int:
        """The slides' advice is to leave the most squares unattacked."""
        return sum(not is_free(queens, row, column) for row in range(len(queens), n) for column in range(n))

    def draw(queens: Queens) -> str:
        return "\n".join(" ".join("Q" if at == column else "." for at in range(n)) for column in queens)

    return Problem(
        start=(),
        successors=place,
        is_goal=lambda queens: len(queens) == n,
        heuristic=attacked,
        approximate=True,  # it orders the moves, and is no estimate of their number
        show=draw,
    )


problem = build()
strategy = DepthFirst(ordered=True)
