"""Reinelt's TSPLIB format, whose published optima hold only under its own rules of rounding."""

import math
import re
from array import array
from collections.abc import Callable, Iterator

from rumbo.core.errors import FormatError, brief
from rumbo.files.text import FilePath
from rumbo.spaces.tsp.cities import MOST_CITIES, TOO_MANY, Cities, Point, is_symmetric, matrix, number

_KEYWORD = re.compile(r"([A-Za-z][A-Za-z_]*)\s*(:?)\s*(.*)")


def _degrees(value: float) -> float:
    """Plain degrees from TSPLIB's form, which has minutes after the point."""
    return int(value) + (value - int(value)) * 5 / 3


def _geographical(a: Point, b: Point) -> int:
    north, east, other_north, other_east = (3.141592 * _degrees(value) / 180 for value in (*a, *b))
    across = math.cos(east - other_east)
    cosine = (1 + across) * math.cos(north - other_north) - (1 - across) * math.cos(north + other_north)
    return int(6378.388 * math.acos(max(-1, min(1, cosine / 2))) + 1)


def _spans(a: Point, b: Point) -> list[float]:
    return [abs(x - y) for x, y in zip(a, b, strict=True)]


_RULES: dict[str, Callable[[Point, Point], float]] = {
    "EUC": lambda a, b: int(math.dist(a, b) + 0.5),
    "CEIL": lambda a, b: math.ceil(math.dist(a, b)),
    "MAN": lambda a, b: int(sum(_spans(a, b)) + 0.5),
    "MAX": lambda a, b: int(max(_spans(a, b)) + 0.5),
    "ATT": lambda a, b: math.ceil(math.sqrt(((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2) / 10)),
    "GEO": _geographical,
}
_TYPES = ("EUC_2D", "EUC_3D", "CEIL_2D", "MAN_2D", "MAN_3D", "MAX_2D", "MAX_3D", "ATT", "GEO", "EXPLICIT")
# The columns given in each row. In a symmetric matrix, the upper part by columns is the lower by rows.
_FORMATS: dict[str, Callable[[int, int], range]] = {
    "FULL_MATRIX": lambda row, count: range(count),
    **dict.fromkeys(("UPPER_ROW", "LOWER_COL"), lambda row, count: range(row + 1, count)),
    **dict.fromkeys(("LOWER_ROW", "UPPER_COL"), lambda row, count: range(row)),
    **dict.fromkeys(("UPPER_DIAG_ROW", "LOWER_DIAG_COL"), lambda row, count: range(row, count)),
    **dict.fromkeys(("LOWER_DIAG_ROW", "UPPER_DIAG_COL"), lambda row, count: range(row + 1)),
}
_SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION")


class Tsplib:
    def __init__(self, text: str, path: FilePath):
        self.path = path
        self.fields: dict[str, tuple[int, str]] = {}  # with their lines, as are the rows of a section
        self.sections: dict[str, list[tuple[int, str]]] = {}
        rows = None
        for line, row in enumerate(text.split("\n"), 1):
            match = _KEYWORD.fullmatch(row.strip())
            word = match[1].upper() if match else ""
            if word == "EOF":
                break
            if word.endswith("_SECTION") or word == "FIXED_EDGES":
                if word not in _SECTIONS or word in self.sections:
                    what = f"second {word}" if word in _SECTIONS else word
                    raise FormatError(f"a plain tour has no {what}", path, line)
                rows = self.sections[word] = []
            elif match and (match[2] or rows is None):
                self.fields[word] = line, match[3]
            elif rows is not None and row.strip():
                rows.append((line, row))
            elif re.match(r"\s*-?\d+\s+-?\d", row):
                raise FormatError("these numbers are in no section that a plain tour has", path, line)
        self.is_one_way = self.choice("TYPE", ("TSP", "ATSP"), "TSP") == "ATSP"
        self.count = self.dimension()

    def choice(self, name: str, known: tuple[str, ...], default: str | None = None) -> str:
        line, text = self.fields.get(name, (None, default))
        word = text and text.upper().split()[0]
        if word not in known:
            found = f"is {brief(text)}" if text else "is missing"
            raise FormatError(f"{name} {found}; Rumbo reads {', '.join(known)}", self.path, line)
        return word

    def dimension(self) -> int:
        line, text = self.fields.get("DIMENSION", (None, str(len(self.sections.get(_SECTIONS[0], ())))))
        if not re.fullmatch(r"0*[1-9][0-9]{0,17}", text):
            raise FormatError("DIMENSION must give the number of cities", self.path, line)
        if int(text) > MOST_CITIES:
            raise FormatError(f"{TOO_MANY}, and this has {int(text):,}", self.path, line)
        return int(text)

    def rows(self, section: str) -> Iterator[tuple[int, list[float]]]:
        if section not in self.sections:
            raise FormatError(f"there is no {section}", self.path)
        for line, row in self.sections[section]:
            try:
                yield line, list(map(number, row.split()))
            except ValueError as error:
                raise FormatError(str(error), self.path, line) from None

    def points(self, section: str, dimensions: int) -> dict[int, Point]:
        points: dict[int, Point] = {}
        for line, (name, *point) in self.rows(section):
            if len(point) != dimensions or not name.is_integer():
                raise FormatError(f"expected a city's number and {dimensions} coordinates", self.path, line)
            if name in points:
                raise FormatError(f"city {int(name)} is given twice", self.path, line)
            points[int(name)] = tuple(point)
        if len(points) != self.count:
            raise FormatError(f"DIMENSION is {self.count}, but {section} has {len(points)} cities", self.path)
        return points

    def explicit(self) -> array:
        count, form = self.count, self.choice("EDGE_WEIGHT_FORMAT", tuple(_FORMATS))
        if self.is_one_way and form != "FULL_MATRIX":
            raise FormatError(f"TYPE: ATSP needs a FULL_MATRIX, not {form}", self.path)
        places = [(row, column) for row in range(count) for column in _FORMATS[form](row, count)]
        given = [(line, value) for line, values in self.rows(_SECTIONS[1]) for value in values]
        if len(given) != len(places):
            wanted = f"{count} cities in {form} need {len(places):,} distances"
            raise FormatError(f"{wanted}, and there are {len(given):,}", self.path)
        distances = array("d", [0]) * count**2
        for (row, column), (line, value) in zip(places, given, strict=True):
            if row == column:
                continue
            is_second = form == "FULL_MATRIX" and column < row and not self.is_one_way
            if value < 0 or (is_second and value != distances[row * count + column]):
                fault = "is negative" if value < 0 else "differs from the way back, which needs TYPE: ATSP"
                raise FormatError(f"the distance from {row + 1} to {column + 1} {fault}", self.path, line)
            distances[row * count + column] = value
            if not self.is_one_way:
                distances[column * count + row] = value
        return distances

    def cities(self) -> Cities:
        kind = self.choice("EDGE_WEIGHT_TYPE", _TYPES)
        drawn = self.points(_SECTIONS[2], 2) if _SECTIONS[2] in self.sections else None
        if kind == "EXPLICIT":
            names, distances = list(range(1, self.count + 1)), self.explicit()
            if drawn is None and _SECTIONS[0] in self.sections:
                drawn = self.points(_SECTIONS[0], 2)
        else:
            points = self.points(_SECTIONS[0], 3 if kind.endswith("3D") else 2)
            names, distances = list(points), matrix(list(points.values()), _RULES[kind.split("_")[0]])
            drawn = drawn or {
                name: (_degrees(point[1]), _degrees(point[0])) if kind == "GEO" else point[:2]
                for name, point in points.items()
            }
        coordinates = [drawn[name] for name in names] if drawn and drawn.keys() == set(names) else None
        return Cities(
            names,
            distances,
            all(map(float.is_integer, distances)),
            coordinates,
            f"TSPLIB's {kind}",
            is_symmetric(distances, self.count),
        )
