"""Operations on 64-bit words that mean the same in both engines."""

from rumbo.engine.parts import compiles_to

_ALL = (1 << 64) - 1
GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)  # 2**64 / φ, whose multiples spread evenly


def signed(word: int) -> int:
    """The low 64 bits, as compiled code sees them."""
    return (word + (1 << 63) & _ALL) - (1 << 63)


@compiles_to("wrapping_mul({0}, {1})")
def wrapping_mul(a: int, b: int) -> int:
    return signed(a * b)


@compiles_to("wrapping_add({0}, {1})")
def wrapping_add(a: int, b: int) -> int:
    return signed(a + b)


@compiles_to("shift_down({0}, {1})")
def shift_down(word: int, count: int) -> int:
    """A right shift that brings in zeros."""
    return (word & _ALL) >> count


@compiles_to("popcount({0})")
def popcount(word: int) -> int:
    return (word & _ALL).bit_count()


@compiles_to("trailing_zeros({0})")
def trailing_zeros(word: int) -> int:
    return (word & -word).bit_length() - 1 if word else 64


@compiles_to("leading_zeros({0})")
def leading_zeros(word: int) -> int:
    return 64 - (word & _ALL).bit_length()


@compiles_to("select({0}, {1}, {2})")
def select(condition: bool, a: int, b: int) -> int:
    """`a if condition else b`, without a branch to mispredict."""
    return a if condition else b
