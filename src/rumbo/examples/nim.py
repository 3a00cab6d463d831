"""Nim: take any number of stones from one heap; who takes the last wins. A move is (heap, stones)."""

from rumbo import Game, ProblemError

Heaps = tuple[int, ...]


def moves(heaps: Heaps) -> list[tuple[int, int]]:
    return [(heap + 1, stones) for heap, size in enumerate(heaps) for stones in range(size, 0, -1)]


def play(heaps: Heaps, move: tuple[int, int]) -> Heaps:
    heap, stones = move
    left = list(heaps)
    left[heap - 1] -= stones
    return tuple(left)


def mover_score(heaps: Heaps) -> int:
    return 0 if any(heaps) else -1


def show(heaps: Heaps) -> str:
    return "\n".join(f"heap {heap}: {'● ' * size}({size})" for heap, size in enumerate(heaps, 1))


def build(start: str = "3 4 5") -> Game:
    sizes = start.replace(",", " ").split()
    if not sizes or not all(size.isdecimal() for size in sizes):
        raise ProblemError("give the size of each heap, as in '3 4 5'")
    heaps = tuple(map(int, sizes))
    return Game(start=heaps, moves=moves, play=play, mover_score=mover_score, repeats=False, show=show)


game = build()
