"""Which column or attribute of the edges is their cost."""

import re
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.files import numbers
from rumbo.files.columns import listed, words

# A name, or a number from 1. None has Rumbo choose, and False makes every edge cost 1.
Weight = str | int | None
Samples = Mapping[Any, Sequence[Any]]  # each column's name, with its values in some of the edges

SAMPLE = 1000
COUNT_STEPS = "or count steps with --unweighted (weight=False)"

_THE_COST = {
    "weight", "weights", "cost", "costs", "w", "wt", "peso", "coste", "costo", "custo", "coût", "poids", "gewicht",
    "kosten",
}  # fmt: skip
_A_COST = _THE_COST | {
    "dist", "distance", "distances", "len", "length", "time", "traveltime", "fftt", "duration", "price", "fare", "toll",
    "latency", "delay", "km", "kms", "kilometer", "kilometers", "kilometre", "kilometres", "meter", "meters", "metre",
    "metres", "mi", "miles", "mileage", "feet", "hours", "hrs", "minutes", "mins", "seconds", "secs", "ms",
    "distancia", "distância", "distanza", "tiempo", "tempo", "duración", "duracion", "precio", "minutos", "metros",
    "kilómetros", "kilometros",
    "entfernung", "distanz", "länge", "laenge", "zeit", "fahrzeit", "dauer", "preis", "minuten",
    "longueur", "durée", "duree", "temps", "prix",
}  # fmt: skip
_UNITS = {"m", "s", "h", "min", "sec"}  # which name a cost only on their own
_NO_QUANTITY = {
    "speed",
    "per",
    "departure",
    "arrival",
    "start",
    "end",
    "stamp",
    "zone",
    "type",
    "kind",
    "class",
}
_IDENTIFIER = re.compile(
    r"|unnamed \d+|(\w+ )*(id|key|index)|(osm|edge|f|object)id|year|timestamp|ref|lanes|maxspeed|speed kph"
    r"|bearing|penwidth|fontsize|arrowsize|minlen"
)


def is_number(value: Any) -> bool:
    if isinstance(value, str):
        return numbers.is_number(value)
    return isinstance(value, Number) and not isinstance(value, bool)


def is_quantity(value: Any) -> bool:
    """Whether it is a number, perhaps with a unit, as in "5 km" or "$3"."""
    if is_number(value):
        return True
    return isinstance(value, str) and value.lstrip("-−+$€£ ").removeprefix(".")[:1].isdecimal()


def is_identifier(name: Any) -> bool:
    """Whether a column of this name holds numbers that are no costs."""
    return isinstance(name, str) and _IDENTIFIER.fullmatch(words(name)) is not None


def is_cost_name(name: Any) -> bool:
    parts = words(name).split()
    if is_identifier(name) or _NO_QUANTITY.intersection(parts) or parts[-2:] == ["km", "h"]:
        return False
    return not _A_COST.isdisjoint(parts) or words(name) in _UNITS


def choose_cost(samples: Samples) -> Any:
    """The column that is the cost unasked, or None if every edge costs 1.

    It must be named like a cost, or be the only column of numbers that has no name. A column without a name is known
    by its number, and a drawing's `label` counts as one too. Any other column of numbers leaves the user to choose.
    """
    filled = {
        name: [value for value in values if value is not None and not (isinstance(value, str) and not value)]
        for name, values in samples.items()
        if not is_identifier(name)
    }
    named = [name for name, values in filled.items() if values and is_cost_name(name)]
    numeric = [name for name, values in filled.items() if _mostly(is_number, values)]
    # Costs that are written badly must come to an error, not be passed over.
    quantities = [name for name, values in filled.items() if name in numeric or _mostly(is_quantity, values)]
    possible = [name for name in named if name in quantities or words(name) in _THE_COST]
    if len(possible) == 1 and "label" in numeric and _differ(filled["label"], filled[possible[0]]):
        possible.append("label")  # what a drawing shows is as likely to be meant as what lays it out
    if not possible:
        possible = numeric or named or quantities
        unnamed = [name for name in possible if isinstance(name, int) or name in ("label", "xlabel")]
        if len(possible) == 1 and possible != unnamed and possible != named:
            raise ProblemError(
                f"column {brief(possible[0])} holds numbers, but is not named like a cost. If it is the cost, "
                f"give --weight {possible[0]!s:.60} (weight=), {COUNT_STEPS}"
            )
    if len(possible) > 1:
        raise ProblemError(
            f"several columns could be the cost: {listed(possible)}. "
            f"Choose one with --weight (weight=), {COUNT_STEPS}"
        )
    return possible[0] if possible else None


def cost_note(column: Any) -> str:
    return "every edge costs 1" if column is None else f"cost from column {brief(column)}"


def _differ(values: Sequence[Any], others: Sequence[Any]) -> bool:
    return list(map(numbers.as_number, values)) != list(map(numbers.as_number, others))


def _mostly(test: Any, values: Sequence[Any]) -> bool:
    return bool(values) and 2 * sum(map(test, values)) >= len(values)
