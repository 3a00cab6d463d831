"""The Towers of Hanoi by decomposition: clear the largest disc, move it, and put the rest back on top."""

from collections.abc import Iterator

from rumbo import AndOr, ProblemError

PEGS = "ABC"
Task = tuple[int, int, int]  # so many discs, from one peg, to another


def options(task: Task) -> Iterator[tuple[str, int, list[Task]]]:
    discs, source, target = task
    spare = 3 - source - target
    if discs == 1:
        yield f"move the top disc from {PEGS[source]} to {PEGS[target]}", 1, []
    else:
        parts = [(discs - 1, source, spare), (1, source, target), (discs - 1, spare, target)]
        yield f"by way of {PEGS[spare]}", 0, parts


def show(task: Task) -> str:
    discs, source, target = task
    return f"{discs} disc{'s' * (discs != 1)} {PEGS[source]} → {PEGS[target]}"


def build(discs: int = 4) -> AndOr:
    if discs < 0:
        raise ProblemError(f"there cannot be {discs} discs")
    return AndOr(start=(discs, 0, 2), options=options, is_solved=lambda task: task[0] == 0, show=show)


problem = build()
