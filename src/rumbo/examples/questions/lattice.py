"""The routes across a square of city blocks, going only east and north: try --count."""

from rumbo import Problem


def build(size: int = 18) -> Problem:
    def steps(corner: tuple[int, int]) -> list[tuple[int, int]]:
        x, y = corner
        return [step for step in ((x + 1, y), (x, y + 1)) if max(step) <= size]

    return Problem(start=(0, 0), goal=(size, size), successors=steps)


problem = build()
