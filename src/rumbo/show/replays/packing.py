"""The compact forms in which the replay page holds its data."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.show.pictures.diagram import Diagram, Picture
from rumbo.show.pictures.folding import Folding

Data = dict[str, Any]
NONE = -1
MOST_STEPS = 1_000_000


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
    if not 0 < steps <= MOST_STEPS:
        raise ProblemError(f"a replay takes 1 to {MOST_STEPS:,} steps, and this has {steps:,} ({title})")


def live_svg(diagram: Diagram) -> str:
    """The diagram as SVG for the page, which has its own colours and may hold several with the same ids."""
    svg = re.sub(r"<defs>.*?</defs>", "", Picture(diagram).svg(), flags=re.S)
    return svg[svg.index("<svg") :].replace('<g id="', '<g data-id="')


def fold_births(folding: Folding[Any], names: dict[Any, str], born: dict[Any, int]) -> dict[str, int]:
    """For each fold's marker, the step at which it first hides something."""
    births: dict[str, int] = {}
    for node, anchor in folding.under.items():
        marker = f"fold-{names.get(anchor, 'top')}"
        births[marker] = min(born[node], births.get(marker, born[node]))
    return births
