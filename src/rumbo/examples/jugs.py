"""Water jugs: measure 4 litres with a jug of 3 and a jug of 5."""

from rumbo import Problem

Jugs = tuple[int, int]


def build(small: int = 3, large: int = 5, litres: int = 4) -> Problem:
    def pour(jugs: Jugs) -> list[tuple[Jugs, int, str]]:
        a, b = jugs
        to_large, to_small = min(a, large - b), min(b, small - a)
        return [
            ((small, b), 1, "fill the small"),
            ((a, large), 1, "fill the large"),
            ((0, b), 1, "empty the small"),
            ((a, 0), 1, "empty the large"),
            ((a - to_large, b + to_large), 1, "pour small into large"),
            ((a + to_small, b - to_small), 1, "pour large into small"),
        ]

    return Problem(start=(0, 0), edges=pour, is_goal=lambda jugs: litres in jugs)


problem = build()
