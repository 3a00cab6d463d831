"""Numbers as people write them in tables: 2.5 and 2,5, and 1,202.4 and 1 202,4."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from rumbo.core.errors import brief

_GAPS = " \xa0\u202f\u2009'’"  # which can only mark thousands
_NUMBER = (
    rf"(?i)[-+−]?(?:\d{{1,3}}(?:[{_GAPS}]\d{{3}})++(?:[.,]\d+)?|\d[\d.,]*+|[.,]\d++)(?:e[-+]?\d+)?"
    r"|[-+]?inf(?:inity)?|nan|∞"
)
_EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_GROUPED = rf"[-+]?[1-9]\d{{0,2}}([.,{_GAPS}])\d{{3}}(?:\1\d{{3}})*+(?:(?!\1)([.,])\d+)?"
_MARKS = {".": "point", ",": "comma"}


class AmbiguousNumber(ValueError):
    """`cell` may mean two numbers. The caller adds where it stands."""

    def __init__(self, cell: str):
        mark = _MARKS["," if "," in cell else "."]
        super().__init__(
            f"the {mark} in {brief(cell)} may mark decimals or thousands. Write no mark for thousands, and "
            "the same decimal mark in every number; if it marks decimals, add a 0 to this number"
        )
        self.cell = cell


def is_number(cell: str) -> bool:
    """Whether the cell is a number in some notation."""
    # Most cells are settled without the pattern, which takes as long to compile as a small file takes to read.
    if cell.replace(".", "", 1).isdecimal():
        return True
    if not cell or cell[0].isalpha():
        return cell.lower() in ("inf", "infinity", "nan")
    return re.fullmatch(_NUMBER, cell) is not None


def as_number(value: Any) -> Any:
    """The number that a string spells in Python's way, or None for a blank one. Anything else stays as it is."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        return int(value) if value.strip().lstrip("+-").isdecimal() else float(value)
    return value if value.strip() else None


def read_numbers(cells: Sequence[str], separator: str | None = None, small: bool = False) -> list[Any]:
    """What `as_number` gives for each cell, in the one notation that fits all of them.

    Raises AmbiguousNumber for a cell such as 1,250 if the other cells do not settle what it means. A spreadsheet
    that is saved with semicolons may write 900 and 1.400, so there the point is in doubt too. `small` says that no
    number reaches a thousand, as with degrees.
    """
    with suppress(ValueError):
        return list(map(int, cells))
    if small:
        cells = [cell.replace(",", ".") if is_number(cell) else cell for cell in cells]
    elif separator == ";":
        _refuse_pointed_thousands(cells)
    numbers = list(map(as_number, cells))
    if not any(isinstance(number, str) and is_number(number) for number in numbers):
        return numbers
    plain = _in_plain_notation(dict.fromkeys(filter(is_number, dict.fromkeys(cells))))
    return [as_number(plain.get(cell, cell)) for cell in cells]


def _refuse_pointed_thousands(cells: Sequence[str]) -> None:
    pointed = [cell for cell in cells if "." in cell]
    if pointed and any(map(str.isdecimal, cells)) and all(re.fullmatch(_EITHER, cell) for cell in pointed):
        raise AmbiguousNumber(pointed[0])


def _in_plain_notation(cells: Iterable[str]) -> dict[str, str]:
    """Each number with a decimal point and no mark for thousands."""
    decimal: dict[str, str] = {}  # each mark that is known to stand for decimals, and the cell that shows it
    thousands: set[str] = set()
    plain, doubtful = {}, []
    either, grouped = re.compile(_EITHER), re.compile(_GROUPED)
    for written in cells:
        cell = written.replace("−", "-").replace("∞", "inf")
        if either.fullmatch(cell):
            doubtful.append((written, cell))
        elif found := grouped.fullmatch(cell):
            thousands.add(found[1])
            decimal.setdefault(found[2], written)
            plain[written] = cell.replace(found[1], "").replace(",", ".")
        elif cell.count(",") + cell.count(".") <= 1:
            decimal.setdefault("," if "," in cell else "." if "." in cell else "", written)
            plain[written] = cell.replace(",", ".")
    if "," in decimal and "." in decimal:
        raise AmbiguousNumber(decimal[","])
    for written, cell in doubtful:
        mark = cell[-4]
        if mark in thousands and mark not in decimal:
            plain[written] = cell.replace(mark, "")
        elif mark not in thousands and (mark in decimal or (mark == "." and "," not in decimal)):
            plain[written] = cell.replace(",", ".")
        else:
            raise AmbiguousNumber(written)
    return plain
