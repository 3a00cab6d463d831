"""Arithmetic that takes more than a line."""

# ruff: noqa: F821
# mypy: ignore-errors


def power(w: int, base: int, exponent: int, fault: int) -> int:
    result = 1
    while True:
        if exponent & 1:
            result = checked_mul(w, result, base, fault)
        exponent >>= 1
        if exponent == 0:
            return result
        base = checked_mul(w, base, base, fault)


def range_length(w: int, start: int, stop: int, step: int, fault: int) -> int:
    if step > 0:
        return max((checked_sub(w, max(stop, start), start, fault) - 1) // step + 1, 0)
    distance = checked_sub(w, start, min(stop, start), fault)
    return max((distance - 1) // checked_sub(w, 0, step, fault) + 1, 0)


def difference(whole: int, number: float) -> float:
    # It has the sign of the exact difference, also where the integer is too large for a float to hold.
    rounded = to_float(whole) - number
    if rounded != 0.0:
        return rounded
    return -1.0 if number >= 9223372036854775808.0 else to_float(whole - to_int(number))


def float_code(number: float) -> int:
    # A whole number stands for itself, and so packs into few bits. The bits of other floats are never as
    # small, apart from a NaN's, and those of a float below 1e-308, which are moved up among the NaNs.
    if -1e15 < number < 1e15 and to_float(to_int(number)) == number:
        return to_int(number)
    bits = select(number != number, 9221120237041090560, float_bits(number))
    return select(below(bits, 1000000000000000), bits + 9218868437227405312, bits)


def coded_float(code: int) -> float:
    if -1000000000000000 < code < 1000000000000000:
        return to_float(code)
    tiny = wrapping_sub(code, 9218868437227405313)
    return bits_float(select(below(tiny, 1000000000000000), tiny + 1, code))


def square_root_of_sum(high: float, low: float) -> float:
    root = math.sqrt(high + low)
    if root == 0.0 or not math.isfinite(root):
        return math.sqrt(high)
    return root + (fused(-root, root, high) + low) / (2.0 * root)
