"""Where to put the brackets in a product of matrices, to multiply the fewest numbers."""

from collections.abc import Iterator, Sequence

from rumbo import AndOr, ProblemError
from rumbo.andor import Plan

Span = tuple[int, int]  # the matrices from the first up to, but without, the last


def brackets(plan: Plan) -> Iterator[str]:
    texts: dict[Plan, str] = {}
    for part in plan.subplans():
        inside = " ".join(texts.pop(half) for half in part.parts)
        texts[part] = f"M{part.problem[1]}" if part.given else f"({inside})"
    yield texts[plan]


def build(sizes: Sequence[int] = (30, 35, 15, 5, 10, 20, 25)) -> AndOr:
    """Matrix i has sizes[i] rows and sizes[i + 1] columns."""
    if not (
        isinstance(sizes, list | tuple) and len(sizes) > 1 and all(type(n) is int and n > 0 for n in sizes)
    ):
        raise ProblemError("sizes must be two or more positive whole numbers, as in sizes=10,30,5")
    sides = list(sizes)

    def options(span: Span) -> Iterator[tuple[int, int, list[Span]]]:
        first, last = span
        for cut in range(first + 1, last):
            yield cut, sides[first] * sides[cut] * sides[last], [(first, cut), (cut, last)]

    return AndOr(
        start=(0, len(sides) - 1),
        options=options,
        is_solved=lambda span: span[1] - span[0] == 1,
        explain=brackets,
    )


problem = build()
