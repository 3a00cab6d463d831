"""Which column or attribute of the edges is their cost."""

import re
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

from rumbo.core.errors import ProblemError, brief

# A name, or a number from 1. None has Rumbo choose, and False makes every edge cost 1.
Weight = str | int | None
Samples = Mapping[Any, Sequence[Any]]  # each column's name, with its values in some of the edges

SAMPLE = 1000
COUNT_STEPS = "or count steps with --unweighted (weight=False)"

_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|[-+]?inf(inity)?|nan", re.IGNORECASE)
_QUANTITY = re.compile(r"[-−+$€£ ]*\.?\d")  # such as "5 km" or "$3"
_THE_COST = re.compile(r"weights?|costs?|peso|coste?|costo")
_A_COST = re.compile(
    rf"{_THE_COST.pattern}|dist|distances?|distancia|len|length|time|tiempo|duration|price|fare|toll"
    r"|km|miles|met(er|re)s|hours|min(ute)?s|seconds|latency|delay"
)
_NO_COST = re.compile(
    r"|unnamed \d+|(\w+ )*(id|key|index)|(osm|edge|f|object)id|year|timestamp|ref|lanes|maxspeed|speed kph"
    r"|bearing|penwidth|fontsize|arrowsize|minlen"
)


def words(name: Any) -> str:
    """A column's name without its letter case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", str(name).casefold()))


def is_number(value: Any) -> bool:
    if isinstance(value, str):
        return _NUMBER.fullmatch(value) is not None
    return isinstance(value, Number) and not isinstance(value, bool)


def is_identifier(name: Any) -> bool:
    """Whether a column of this name holds numbers that are no costs."""
    return _NO_COST.fullmatch(words(name)) is not None


def is_cost_name(name: Any) -> bool:
    return any(_A_COST.fullmatch(word) for word in words(name).split()) and not is_identifier(name)


def find_column(names: Sequence[Any], wanted: Any) -> int:
    """Where the column is, given its name in any letter case, or its number from 1."""
    if isinstance(wanted, str):
        if wanted in names:
            return names.index(wanted)
        alike = [at for at, name in enumerate(names) if str(name).casefold() == wanted.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    there = f"there are {_listed(names)}" if names else "the edges have none"
    raise ProblemError(f"there is no column {brief(wanted)}: {there}")


def choose_cost(samples: Samples) -> Any:
    """The one column that can be the cost, or None if there is none."""
    filled = {
        name: [value for value in values if value is not None and not (isinstance(value, str) and not value)]
        for name, values in samples.items()
        if not is_identifier(name)
    }
    named = [name for name, values in filled.items() if values and is_cost_name(name)]
    numeric = [name for name, values in filled.items() if _mostly(is_number, values)]
    possible = [name for name in filled if name in numeric or _THE_COST.fullmatch(words(name))]
    if set(named) & set(possible):
        possible = [name for name in possible if name in named or len(filled[name]) == len(samples[name])]
    if len(named) == 1 and _THE_COST.fullmatch(words(named[0])):
        possible = named
    # Costs that are written badly must come to an error, not be passed over.
    possible = possible or named or [name for name, values in filled.items() if _mostly(_is_quantity, values)]
    if len(possible) > 1:
        raise ProblemError(
            f"several columns could be the cost: {_listed(possible)}. "
            f"Choose one with --weight (weight=), {COUNT_STEPS}"
        )
    return possible[0] if possible else None


def cost_note(column: Any) -> str:
    return "every edge costs 1" if column is None else f"cost from column {brief(column)}"


def _is_quantity(value: Any) -> bool:
    return isinstance(value, str) and _QUANTITY.match(value) is not None


def _mostly(test: Any, values: Sequence[Any]) -> bool:
    return bool(values) and 2 * sum(map(test, values)) >= len(values)


def _listed(names: Sequence[Any]) -> str:
    first = ", ".join(map(brief, names[:20]))
    return f"{first}, …" if len(names) > 20 else first
