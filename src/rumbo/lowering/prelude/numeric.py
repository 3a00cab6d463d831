"""abs, int, round and their like, and the math module."""

import math
import operator
from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.prelude import numerals
from rumbo.lowering.registry import REPLACEMENTS, replaces, shared

INTEGER_LIMIT = 2.0**63


@replaces(abs, operator.abs)
def _abs(number: Any) -> Any:
    return low.each_case(_magnitude, number)


def _magnitude(number: Any) -> Any:
    if low.are_integers(number):
        return max(number, -number)
    if low.may_be_numpy(number):
        if low.is_integer(number):
            whole = low.as_int(number)
            return low.cast(low.as_int(max(whole, -whole)), abs, number)
        return low.cast(_fabs(number), abs, number)
    if isinstance(number, complex):
        length = low.raw_float("math.hypot({}, {})", number.real, number.imag)
        if math.isinf(length) and math.isfinite(number.real) and math.isfinite(number.imag):
            raise OverflowError
        return length
    if low.is_integer(number):
        return -number if number < 0 else +number
    return _fabs(number) if low.is_real(number) else number.__abs__()


@replaces(math.fabs)
def _fabs(number: Any) -> Any:
    return low.raw_float("math.fabs({})", low.as_float(number))


@replaces(operator.index)
def _index(number: Any) -> Any:
    return low.each_case(_as_index, number)


def _as_index(number: Any) -> Any:
    if low.has_own(number, "__index__"):
        low.refuse("`operator.index` of an object of your own; call its method")
    if not low.is_integer(number):
        raise TypeError
    return number if low.is_wide(number) else low.as_index(number)


@replaces(divmod)
def _divmod(number: Any, divisor: Any) -> Any:
    return low.each_case(_quotient_and_rest, number, divisor)


def _quotient_and_rest(number: Any, divisor: Any) -> Any:
    if not low.is_real(number, divisor):
        low.refuse("`divmod` of anything but real numbers; use `//` and `%`")
    return number // divisor, number % divisor


@replaces(pow)
def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if low.may_be_numpy(base) or low.may_be_numpy(exp) or low.may_be_numpy(mod):
        low.refuse("`pow` with a modulus on NumPy's numbers; convert them with int()")
    base, exp, mod = _plain(base), _plain(exp), _plain(mod)
    if exp < 0 or mod == 0:
        low.fail("a modular inverse cannot be compiled; work it out before the search")
    result = 1 % mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base, exp = base % mod * (base % mod) % mod, exp >> 1
    return result


def _whole(number: Any, rounding: str) -> Any:
    if low.is_integer(number):
        if rounding == "nearest" and low.may_be_numpy(number):
            return low.as_index(number)  # NumPy's bool cannot be rounded.
        if low.may_be_numpy(number) and rounding in ("down", "up") and abs(low.as_int(number)) > 2**53:
            low.fail("`math` may round one of NumPy's integers to a float here; convert it with int()")
        return number if low.is_wide(number) else low.as_int(number)
    real = low.as_float(number)
    if real != real:
        raise ValueError
    if math.isinf(real):
        raise OverflowError
    if not -INTEGER_LIMIT <= real < INTEGER_LIMIT:
        low.fail("an integer outgrew 64 bits here")
    whole = low.raw("to_int({})", real)
    rest = real - whole
    if rounding == "nearest":
        away = abs(rest) > 0.5 or (abs(rest) == 0.5 and whole & 1 == 1)
        return whole + away if real > 0.0 else whole - away
    return whole - (rest < 0.0) if rounding == "down" else whole + (rest > 0.0) if rounding == "up" else whole


def _to_integer(value: Any, base: Any) -> Any:
    if isinstance(value, str):
        return numerals.parse_integer(value, 10 if base is None else low.as_index(base))
    if base is not None:
        low.refuse("`int` with a base, of anything but a string")
    return _whole(value, "inwards")


@replaces(int)
def _int(value: Any = 0, base: Any = None) -> Any:
    return low.each_case(_to_integer, value, base)


@replaces(math.trunc)
def _truncate(number: Any) -> Any:
    if low.may_be_numpy(number):
        low.refuse("`math.trunc` of NumPy's number, which only float64 allows; use int()")
    return low.each_case(_whole, number, "inwards")


@replaces(math.floor)
def _floor(number: Any) -> Any:
    return low.each_case(_whole, number, "down")


@replaces(math.ceil)
def _ceil(number: Any) -> Any:
    return low.each_case(_whole, number, "up")


@replaces(round)
def _round(number: Any, ndigits: Any = None) -> Any:
    return (
        low.each_case(_whole, number, "nearest")
        if ndigits is None
        else low.each_case(_round_to, number, ndigits)
    )


def _round_as_numpy(number: Any, places: Any) -> Any:
    """NumPy scales, rounds and scales back, so it often differs from Python in a near tie."""
    if low.is_integer(number):
        if places < 0:
            low.fail("`round` of NumPy's integer is compiled for places that are not negative")
        return +number
    if not low.is_numpy(number):
        plain = float(number)
        if _round_to(plain, places) != _scaled_round(plain, places):
            low.fail("Python and NumPy round this number differently, and it may be of either; use float()")
    return _scaled_round(number, places)


def _scaled_round(number: Any, places: Any) -> Any:
    if not 0 <= places <= 10:
        low.fail("`round` of NumPy's float is compiled for 0 to 10 places")
    scale = float(10 ** int(places))
    scaled = number * scale
    nearest = float(scaled)
    if abs(nearest) < 2.0**52:
        nearest = low.raw_float("math.copysign({}, {})", float(round(nearest)), nearest)
    return low.cast(nearest / scale, abs, number)


def _round_to(number: Any, places: Any) -> Any:
    if low.may_be_numpy(number):
        return _round_as_numpy(number, places)
    places = low.as_int(places)
    if low.is_integer(number):
        if places >= 0:
            return +number
        unit = 10**-places
        below, rest = divmod(number, unit)
        return (below + (2 * rest > unit or (2 * rest == unit and below & 1 == 1))) * unit
    if not math.isfinite(number):
        return number
    if not 0 <= places <= 18 or abs(number) * 10**places >= 2.0**52:
        low.fail("`round` of a float is compiled for up to 15 digits, and places that are not negative")
    scale = float(10**places)
    scaled = number * scale
    # What the product lost decides a tie, since Python rounds the exact value.
    lost, nearest = low.raw_float("fused({}, {}, -{})", number, scale, scaled), round(scaled)
    if abs(scaled - nearest) == 0.5 and lost:
        nearest = math.floor(scaled) + (lost > 0.0)
    return low.raw_float("math.copysign({}, {})", nearest / scale, number)


@replaces(float)
def _float(number: Any = 0.0) -> Any:
    return low.as_float(number)


@replaces(complex)
def _complex(real: Any = 0, imag: Any = 0) -> Any:
    return real + imag * 1j if isinstance(real, complex) else low.make_complex(real, imag)


@replaces(complex.conjugate)
def _conjugate(number: Any) -> Any:
    return low.make_complex(number.real, -number.imag)


@replaces(float.is_integer)
def _is_integer(number: Any) -> Any:
    return number % 1.0 == 0.0


@replaces(int.bit_length)
def _bit_length(number: Any) -> Any:
    if low.is_wide(number):
        return low.raw("wide_length({}, {}, {})", *low.words_of(abs(number)))
    return low.raw("64 - leading_zeros({})", abs(number))


@replaces(int.bit_count)
def _bit_count(number: Any) -> Any:
    if low.is_wide(number):
        return low.raw("popcount({}) + popcount({}) + popcount({})", *low.words_of(abs(number)))
    return low.raw("popcount({})", abs(number))


@replaces(math.isnan)
def _isnan(number: Any) -> Any:
    return low.as_float(number) != low.as_float(number)


@replaces(math.isinf)
def _isinf(number: Any) -> Any:
    return _fabs(number) == math.inf


@replaces(math.isfinite)
def _isfinite(number: Any) -> Any:
    return _fabs(number) < math.inf


@replaces(math.isclose)
def _isclose(a: Any, b: Any, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    a, b, rel_tol, abs_tol = float(a), float(b), float(rel_tol), float(abs_tol)
    if rel_tol < 0.0 or abs_tol < 0.0:
        raise ValueError
    gap = _fabs(a - b)
    return a == b or (math.isfinite(gap) and gap <= max(rel_tol * max(_fabs(a), _fabs(b)), abs_tol))


def _from_library(name: str, infinite: Any) -> Any:
    """A function of the C library, with the errors that Python adds."""
    single, double = f"math.{name}({{}})", f"math.{name}({{}}, {{}})"

    def function(x: Any, y: Any = None) -> Any:
        if y is not None and not low.is_integer(x, y):
            low.read_sign_of_zero()  # only copysign and atan2 take two numbers
        first, second = low.as_float(x), low.as_float(0.0 if y is None else y)
        result = low.raw_float(single, first) if y is None else low.raw_float(double, first, second)
        if result != result and first == first and second == second:
            raise ValueError
        if math.isinf(result) and math.isfinite(first):
            raise infinite
        return result

    return function


for _name in "sqrt sin cos tan asin acos atan atan2 tanh log2 log10 log1p copysign".split():  # noqa: SIM905
    REPLACEMENTS[getattr(math, _name)] = _from_library(_name, ValueError)
for _name in ("exp", "expm1", "sinh", "cosh"):
    REPLACEMENTS[getattr(math, _name)] = _from_library(_name, OverflowError)
_natural_log = _from_library("log", ValueError)


@replaces(math.log)
def _log(number: Any, base: Any = None) -> Any:
    return _natural_log(number) if base is None else _natural_log(number) / _natural_log(base)


@replaces(math.pow)
def _float_power(base: Any, exponent: Any) -> Any:
    x, y = float(base), float(exponent)
    if math.isfinite(x) and math.isfinite(y) and ((x == 0.0 and y < 0.0) or (x < 0.0 and not y.is_integer())):
        raise ValueError
    return x**y


@replaces(math.radians)
def _radians(angle: Any) -> Any:
    return float(angle) * (math.pi / 180.0)


@replaces(math.degrees)
def _degrees(angle: Any) -> Any:
    return float(angle) * (180.0 / math.pi)


def _norm(parts: Any) -> Any:
    """The squares are summed in twice the precision, which rounds the root correctly, as Python does."""
    high, lost, is_endless = 0.0, 0.0, False
    for part in parts:
        side = low.as_float(part)
        is_endless |= math.isinf(side)  # Infinity wins even over NaN.
        if side != 0.0 and not 1e-140 < abs(side) < 1e140 and math.isfinite(side):
            low.fail("a distance is compiled for sides between 1e-140 and 1e140")
        square = side * side
        total = high + square
        lost += low.raw_float("fused({0}, {0}, -{1})", side, square) + (
            min(high, square) - (total - max(high, square))
        )
        high = total
    return math.inf if is_endless else low.raw_float("square_root_of_sum({}, {})", high, lost)


@replaces(math.hypot)
def _hypot(*sides: Any) -> Any:
    return _norm(sides)


@replaces(math.dist)
def _dist(p: Any, q: Any) -> Any:
    return _norm(float(x) - float(y) for x, y in zip(p, q, strict=True))


@replaces(math.isqrt)
def _isqrt(number: Any) -> Any:
    root = int(math.sqrt(low.as_index(number)))
    return root - (root * root > low.as_int(number))


@shared
def _common_divisor(first: int, second: int) -> int:
    while second:
        first, second = second, first % second
    return abs(first)


def _plain(whole: Any) -> Any:
    return whole if low.is_wide(whole) else low.as_index(whole)


@replaces(math.gcd)
def _gcd(*numbers: Any) -> Any:
    result = 0
    for number in numbers:
        result = _common_divisor(result, low.as_index(number))
    return result


@replaces(math.lcm)
def _lcm(*numbers: Any) -> Any:
    result = 1
    for number in numbers:
        result = (
            abs(result // _common_divisor(result, low.as_int(number)) * _plain(number))
            if number and result
            else 0
        )
    return result


@replaces(math.factorial)
def _factorial(n: Any) -> Any:
    return _perm(n)


@replaces(math.perm)
def _perm(n: Any, k: Any = None) -> Any:
    n, taken = _plain(n), _plain(n if k is None else k)
    if n < 0 or taken < 0:
        raise ValueError
    return math.prod(range(n - taken + 1, n + 1)) if taken <= n else 0


@replaces(math.comb)
def _comb(n: Any, k: Any) -> Any:
    n, k = _plain(n), _plain(k)
    if n < 0 or k < 0:
        raise ValueError
    result = int(k <= n)
    for taken in range(min(k, n - k)):
        result = result * (n - taken) // (taken + 1)
    return result
