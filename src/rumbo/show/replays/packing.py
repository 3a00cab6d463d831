"""The compact forms in which the replay page holds its data."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.show.pictures.diagram import Diagram, Picture
from rumbo.show.words import clipped, lines_of

Data = dict[str, Any]
NONE = -1
MOST_STEPS = 1_000_000
_MOST_LINES, _LONGEST_LINE = 64, 300


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = len(self)
        return self[key]


def differences(column: Iterable[int]) -> list[int]:
    """The difference of each number from the one before. These compress better than the numbers do."""
    return [after - before for before, after in pairwise([0, *column])]


def packed(**columns: Iterable[int]) -> dict[str, list[int]]:
    return {name: differences(column) for name, column in columns.items()}


def checked_length(steps: int, title: str) -> None:
    if steps > MOST_STEPS:
        raise ProblemError(f"a replay takes up to {MOST_STEPS:,} steps, and this has {steps:,} ({title})")


def live_svg(diagram: Diagram) -> str:
    """The diagram as SVG for the page, which has its own colours and may hold several with the same ids."""
    svg = re.sub(r"<defs>.*?</defs>", "", Picture(diagram).svg(), flags=re.S)
    return svg[svg.index("<svg") :].replace('<g id="', '<g data-id="')


def page_text(text: str) -> str:
    """The text with its spaces and line breaks, which are all that tells some boards apart."""
    lines = [clipped(line, _LONGEST_LINE) for line in lines_of(text.rstrip("\n"))]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = ["…"]
    return "\n".join(lines)
