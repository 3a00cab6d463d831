"""Complex arithmetic, step for step as CPython does it."""

import math
from typing import Any

from rumbo.native.lowering import primitives as low


def _add(x: Any, y: Any) -> Any:
    return low.make_complex(x.real + y.real, x.imag + y.imag)


def _subtract(x: Any, y: Any) -> Any:
    return low.make_complex(x.real - y.real, x.imag - y.imag)


def _multiply(x: Any, y: Any) -> Any:
    return low.make_complex(x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real)


def _divide(x: Any, y: Any) -> Any:
    if abs(y.real) >= abs(y.imag):
        ratio = y.imag / y.real
        scale = y.real + y.imag * ratio
        return low.make_complex((x.real + x.imag * ratio) / scale, (x.imag - x.real * ratio) / scale)
    ratio = y.real / y.imag
    scale = y.real * ratio + y.imag
    return low.make_complex((x.real * ratio + x.imag) / scale, (x.imag * ratio - x.real) / scale)


def _power(base: Any, exponent: Any) -> Any:
    if not isinstance(exponent, int) or abs(exponent) > 100:
        low.fail("a complex power is compiled only for whole exponents up to 100")
    result, left = 1 + 0j, abs(exponent)
    while left:
        if left & 1:
            result *= base
        base, left = base * base, left >> 1
    result = result if exponent >= 0 else 1 / result
    if math.isinf(result.real) or math.isinf(result.imag):
        raise OverflowError
    return result


OPERATORS = {"add": _add, "sub": _subtract, "mul": _multiply, "truediv": _divide, "pow": _power}
