"""Complex arithmetic, step for step as CPython does it."""

import math
import sys
from typing import Any

from rumbo.lowering import primitives as low

# Older versions first make a real operand complex, which can change the sign of a zero and turn infinity into NaN.
MIXES_REALS = sys.version_info >= (3, 14)


def _add(x: Any, y: Any) -> Any:
    if MIXES_REALS and low.is_real(x):
        return low.make_complex(x + y.real, y.imag)
    if MIXES_REALS and low.is_real(y):
        return low.make_complex(x.real + y, x.imag)
    return low.make_complex(x.real + y.real, x.imag + y.imag)


def _subtract(x: Any, y: Any) -> Any:
    if MIXES_REALS and low.is_real(x):
        return low.make_complex(x - y.real, -y.imag)
    return low.make_complex(x.real - y.real, x.imag - y.imag)


def _multiply(x: Any, y: Any) -> Any:
    if MIXES_REALS and low.is_real(x):
        return low.make_complex(x * y.real, x * y.imag)
    if MIXES_REALS and low.is_real(y):
        return low.make_complex(x.real * y, x.imag * y)
    return _unless_undefined(x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real)


def _divide(x: Any, y: Any) -> Any:
    if MIXES_REALS and low.is_real(y):
        return low.make_complex(x.real / y, x.imag / y)
    if abs(y.real) >= abs(y.imag):
        ratio = y.imag / y.real
        scale = y.real + y.imag * ratio
        if MIXES_REALS and low.is_real(x):
            return _unless_undefined(x / scale, -float(x) * ratio / scale)
        return _unless_undefined((x.real + x.imag * ratio) / scale, (x.imag - x.real * ratio) / scale)
    ratio = y.real / y.imag
    scale = y.real * ratio + y.imag
    if MIXES_REALS and low.is_real(x):
        return _unless_undefined(x * ratio / scale, -float(x) / scale)
    return _unless_undefined((x.real * ratio + x.imag) / scale, (x.imag * ratio - x.real) / scale)


def _unless_undefined(real: float, imaginary: float) -> Any:
    """Where both parts come out as NaN, Python 3.14 goes on to look for infinities among the operands."""
    if MIXES_REALS and math.isnan(real) and math.isnan(imaginary):
        low.fail("complex products and quotients are compiled for finite numbers")
    return low.make_complex(real, imaginary)


def _power(base: Any, exponent: Any) -> Any:
    if not isinstance(exponent, int) or abs(exponent) > 100:
        low.fail("a complex power is compiled only for whole exponents up to 100")
    result, left = 1 + 0j, abs(exponent)
    while left:
        if left & 1:
            result *= base
        base, left = base * base, left >> 1
    result = result if exponent >= 0 else (1 + 0j) / result
    if math.isinf(result.real) or math.isinf(result.imag):
        raise OverflowError
    return result


OPERATORS = {"add": _add, "sub": _subtract, "mul": _multiply, "truediv": _divide, "pow": _power}
