"""The names and numbers of a written-out problem, and how its own file spells them."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_EVEN, Decimal
from itertools import count, product
from numbers import Real
from string import ascii_uppercase
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.exercises.dice import Dice

# Decimals add up as they do on paper. With floats, 0.1 + 0.2 would not tie with 0.3.
Number = int | Decimal
_MOST_DECIMALS = 4


def on_paper(value: Any, rounding: str = ROUND_HALF_EVEN) -> Number:
    """The number as the sheet prints it, and as the key then computes with it.

    One with many decimals, such as a square root, is rounded to four significant digits or to two decimals.
    """
    if not issubclass(type(value), Real | Decimal):
        raise ProblemError(f"an exercise needs single numbers as its costs and scores, not {brief(value)}")
    if math.isinf(value):
        return Decimal(float(value))
    if value == int(value):
        return int(value)
    exact = Decimal(f"{float(value):.15g}")
    if -int(exact.as_tuple().exponent) <= _MOST_DECIMALS:
        return exact
    return exact.quantize(Decimal(1).scaleb(min(-2, exact.adjusted() - 3)), rounding)


def raised(cost: Number, dice: Dice) -> Number:
    """A cost for one student. It is never lower, so estimates stay as admissible and consistent as they were."""
    return cost if math.isinf(cost) else cost + dice.between(0, max(2, int(cost) // 4))


def letters() -> Iterator[str]:
    """A, B, C, and after Z, AA."""
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def require_distinct(names: Iterable[str], what: str) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise ProblemError(f"two {what} are both called {brief(name)}; give each a name of its own")


def spelled(value: Any) -> str:
    """A name, a number or a list of them as TOML writes it. A tree's text takes names and numbers alike."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spelled, value))}]"
    return str(float(value) if math.isinf(value) else value)


def key(name: str) -> str:
    """The name as a key, which is in quotes only where it must be."""
    return name if re.fullmatch(r"[A-Za-z0-9_]+", name) else spelled(name)


def section(title: str, values: dict[str, Any]) -> list[str]:
    """The lines of a table of TOML, or none if it would be empty."""
    if not values:
        return []
    return ["", f"[{title}]", *(f"{key(name)} = {spelled(value)}" for name, value in values.items())]
