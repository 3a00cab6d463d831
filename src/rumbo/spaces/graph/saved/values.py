"""Users' nodes, actions and exact costs as JSON, so that each comes back as the same value of the same class."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from rumbo.core.errors import ProblemError, brief

_SEQUENCES = {"list": list, "set": set, "frozenset": frozenset}


def encoded(value: Any) -> Any:
    """A JSON array is a tuple. Any other class that JSON lacks is an object with one key, which names the class."""
    kind = type(value)
    if value is None or kind in (str, bool) or (kind is float and math.isfinite(value)):
        return value
    if kind is int:
        return value if value.bit_length() < 64 else {"int": hex(value)}
    if kind is tuple:
        return list(map(encoded, value))
    if kind in _SEQUENCES.values():
        return {kind.__name__: list(map(encoded, value))}
    if kind is dict:
        return {"dict": list(map(encoded, value.items()))}
    if kind in (float, Decimal):
        return {kind.__name__.lower(): str(value)}
    if kind is Fraction:
        return {"fraction": encoded(value.as_integer_ratio())}
    if kind is bytes:
        return {"bytes": value.hex()}
    if kind.__module__ == "numpy" and value.shape == () and value.dtype.kind in "biufU":
        return encoded(value.item())
    raise ProblemError(
        f"a .rumbo file cannot hold {brief(value)}, which is of the class {kind.__name__}. It holds strings, numbers, "
        "None, bytes, and tuples, lists, sets and dictionaries of them; pickle a graph of anything else"
    )


def decoded(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(decoded, data))
    if not isinstance(data, dict):
        return data
    [(kind, content)] = data.items()
    if kind == "int":
        return int(content, 16)
    if kind == "fraction":
        numerator, denominator = map(int, decoded(content))
        return Fraction(numerator, denominator)
    makers: dict[str, Any] = {
        **_SEQUENCES,
        "dict": dict,
        "float": float,
        "decimal": Decimal,
        "bytes": bytes.fromhex,
    }
    return makers[kind](decoded(content))
