"""Integers of three words, lowest first. Each lies within ±2**190, which the routines that can fail see to."""

# ruff: noqa: F821
# mypy: ignore-errors

from rumbo.lowering.model import kinds


def wide_length(a: int, b: int, c: int) -> int:
    # The bits of the number, or of its complement if it is negative.
    sign = c >> 63
    return select(
        c != sign,
        192 - leading_zeros(c ^ sign),
        select(b != sign, 128 - leading_zeros(b ^ sign), 64 - leading_zeros(a ^ sign)),
    )


def wide_add(w: int, a: int, b: int, c: int, x: int, y: int, z: int, fault: int) -> tuple[int, int, int]:
    a, b, c = triple_add(a, b, c, x, y, z)
    require(w, c >> kinds.WIDE_BITS - 128 == c >> 63, fault)
    return a, b, c


def wide_sub(w: int, a: int, b: int, c: int, x: int, y: int, z: int, fault: int) -> tuple[int, int, int]:
    a, b, c = triple_sub(a, b, c, x, y, z)
    require(w, c >> kinds.WIDE_BITS - 128 == c >> 63, fault)
    return a, b, c


def wide_mul(w: int, a: int, b: int, c: int, x: int, y: int, z: int, fault: int) -> tuple[int, int, int]:
    require(w, wide_length(a, b, c) + wide_length(x, y, z) < kinds.WIDE_BITS, fault)
    return triple_mul(a, b, c, x, y, z)


def wide_lshift(w: int, a: int, b: int, c: int, count: int, fault: int) -> tuple[int, int, int]:
    require(w, (count <= kinds.WIDE_BITS - wide_length(a, b, c)) | (a | b | c == 0), fault)
    return triple_shl(a, b, c, min(count, 191), 0, 0)


def wide_rshift(w: int, a: int, b: int, c: int, count: int, fault: int) -> tuple[int, int, int]:
    return triple_ashr(a, b, c, min(count, 191), 0, 0)


def wide_pow(w: int, a: int, b: int, c: int, exponent: int, fault: int) -> tuple[int, int, int]:
    x, y, z = 1, 0, 0
    while True:
        if exponent & 1:
            x, y, z = wide_mul(w, x, y, z, a, b, c, fault)
        exponent >>= 1
        if exponent == 0:
            return x, y, z
        a, b, c = wide_mul(w, a, b, c, a, b, c, fault)


def wide_divmod(a: int, b: int, c: int, x: int, y: int, z: int) -> tuple[int, int, int, int, int, int]:
    if b | c | y | z == 0 and a | x >= 0:
        return a // x, 0, 0, a % x, 0, 0
    d, e, f = negated_if(c < 0, a, b, c)
    p, q, r = negated_if(z < 0, x, y, z)
    p, q, r = long_division(d, e, f, p, q, r)
    p, q, r = negated_if(c ^ z < 0, p, q, r)
    d, e, f = triple_mul(p, q, r, x, y, z)
    d, e, f = triple_sub(a, b, c, d, e, f)
    if d | e | f != 0 and f ^ z < 0:  # it was rounded towards zero, and Python rounds down
        p, q, r = triple_sub(p, q, r, 1, 0, 0)
        d, e, f = triple_add(d, e, f, x, y, z)
    return p, q, r, d, e, f


def negated_if(condition: bool, a: int, b: int, c: int) -> tuple[int, int, int]:
    if condition:
        return triple_sub(0, 0, 0, a, b, c)
    return a, b, c


def long_division(a: int, b: int, c: int, x: int, y: int, z: int) -> tuple[int, int, int]:
    # The quotient of two positive numbers. LLVM's own division needs a library that the process may lack.
    # Each round divides the top 62 bits of what remains by the top 31 of the divisor, rounded up. That never takes
    # away too much, and it gains about 30 bits.
    p, q, r = 0, 0, 0
    dropped = max(wide_length(x, y, z) - 31, 0)
    divisor, _, _ = triple_ashr(x, y, z, dropped, 0, 0)
    if dropped > 0:
        divisor += 1
    while True:
        _, _, sign = triple_sub(a, b, c, x, y, z)
        if sign < 0:
            return p, q, r
        place = max(wide_length(a, b, c) - 62, dropped)
        top, _, _ = triple_ashr(a, b, c, place, 0, 0)
        d, e, f = triple_shl(max(top // divisor, 1), 0, 0, place - dropped, 0, 0)
        p, q, r = triple_add(p, q, r, d, e, f)
        d, e, f = triple_mul(d, e, f, x, y, z)
        a, b, c = triple_sub(a, b, c, d, e, f)


def wide_float(a: int, b: int, c: int) -> float:
    # The top 62 bits, with the last set if any below it is, round as the whole number does.
    dropped = max(wide_length(a, b, c) - 62, 0)
    top, p, q = triple_ashr(a, b, c, dropped, 0, 0)
    x, y, _ = triple_shl(top, p, q, dropped, 0, 0)
    return to_float(top | select((x ^ a) | (y ^ b) != 0, 1, 0)) * bits_float(1023 + dropped << 52)


def wide_difference(a: int, b: int, c: int, number: float) -> float:
    # As `difference`. A float that a long integer rounds to is whole, and its 53 bits are shifted into place.
    if wide_length(a, b, c) < 64:
        return difference(a, number)
    rounded = wide_float(a, b, c) - number
    if rounded != 0.0:
        return rounded
    shift = (float_bits(number) >> 52 & 2047) - 1075
    top = to_int(number / bits_float(1023 + shift << 52))
    x, y, z = triple_shl(top, top >> 63, top >> 63, shift, 0, 0)
    x, y, z = triple_sub(a, b, c, x, y, z)
    return wide_float(x, y, z)
