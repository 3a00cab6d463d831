"""NumPy's functions, where they are given single numbers."""

import math
import sys
from typing import Any

from rumbo.native.lowering import primitives as low


def _hypot(x: Any, y: Any) -> Any:
    return low.raw_float("math.hypot({}, {})", float(x), float(y))


def _sign(number: Any) -> Any:
    return (number > 0) - (number < 0) + 0 * number


def _square(number: Any) -> Any:
    return number * number


def _floor(number: Any) -> Any:
    return number // 1


def _ceil(number: Any) -> Any:
    return -(-number // 1)


def _clip(number: Any, lowest: Any, highest: Any) -> Any:
    return min(max(number, lowest), highest)


_STAND_INS = {
    "absolute": abs, "minimum": min, "maximum": max, "int64": int, "float64": float, "sqrt": math.sqrt,
    "isnan": math.isnan, "isinf": math.isinf, "isfinite": math.isfinite, "hypot": _hypot, "sign": _sign,
    "square": _square, "floor": _floor, "ceil": _ceil, "clip": _clip,
}  # fmt: skip


def stand_in_for(function: Any) -> Any:
    name = getattr(function, "__name__", "")
    return _STAND_INS.get(name) if getattr(sys.modules.get("numpy"), name, None) is function else None


def _item(value: Any, *index: Any) -> Any:
    number = value[index] if index else value
    return low.as_int(number) if low.is_integer(number) else low.as_float(number)


def _to_list(row: Any) -> Any:
    return [_item(number) for number in row]


def _total(row: Any) -> Any:
    return sum(low.as_int(number) for number in row)


# Of a number or a row that came out of an array.
METHODS = {"item": _item, "tolist": _to_list, "sum": _total, "min": min, "max": max, "any": any, "all": all}
