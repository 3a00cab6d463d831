"""Values to text, and text to integers."""

import operator
from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.registry import replaces, shared


def quoted(text: Any) -> Any:
    if any(not " " <= letter <= "~" or letter in "'\\" for letter in text):
        low.fail("`repr` is compiled only for strings that need no escapes")
    return "'" + text + "'"


def listing(items: Any) -> Any:
    inside = ", ".join(repr(item) for item in items)
    return (
        "[" + inside + "]" if isinstance(items, list) else "(" + inside + (",)" if len(items) == 1 else ")")
    )


def pairs(table: Any) -> Any:
    return "{" + ", ".join(repr(key) + ": " + repr(value) for key, value in table.items()) + "}"


def constant_name(value: Any) -> Any:
    return "None" if value is None else "True" if value else "False"


@shared
def digits(number: int, base: int, width: int, zeros: bool) -> Any:
    made, left = low.new_text(), abs(number)
    while left or not made or (zeros and len(made) < width - (number < 0)):
        low.push(made, low.character(48 + left % base))
        left //= base
    if number < 0:
        low.push(made, "-")
    while len(made) < width:
        low.push(made, " ")
    made.reverse()
    return low.recast(made, str)


@replaces(bin)
def _bin(number: Any) -> Any:
    prefix = "-0b" if number < 0 else "0b"
    return prefix + digits(abs(operator.index(number)), 2, 0, False)


def count_ones(number: Any) -> Any:
    return operator.index(number).bit_count()


def parse_integer(text: Any, base: Any) -> Any:
    if low.is_character(text) and base == 10:
        if not text.isdigit():
            raise ValueError
        return ord(text) - 48
    bare = text.strip(" \t\n\r\x0b\x0c")
    number, signed = 0, int(bare[:1] == "-" or bare[:1] == "+")
    if len(bare) == signed:
        raise ValueError
    for letter in bare[signed:]:
        digit = ord(letter) - 48 if letter.isdigit() else ord(letter.lower()) - 87 if letter.isalpha() else 99
        if letter == "_" or not 2 <= base <= 36 or (digit >= base and base != 10):
            low.fail("`int` of a string is compiled for plain digits only")
        if digit >= base:
            raise ValueError
        number = number * base + digit
    return -number if bare[0] == "-" else number
