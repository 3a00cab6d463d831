"""Cities as a plain list of coordinates: in a file, a sequence or a mapping."""

import csv
import math
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.text import FilePath
from rumbo.spaces.tsp.cities import MOST_CITIES, TOO_MANY, Cities, Point, matrix, number

_EARTH_KM = 6371.0088
_PLANE = ({"x"}, {"y"})
_GLOBE = ({"lon", "lng", "long", "longitude", "longitud"}, {"lat", "latitude", "latitud"})
_NAMES = ("name", "city", "ciudad", "nombre", "place", "label", "id")
_REMARK = re.compile(r"#+(\s.*|[A-Za-z][a-z].*)?|EOF")  # "#1" is a name, and "#DIV/0!" an error
_TITLE_ROWS = 20  # that may stand above the header


def given_points(given: Any) -> Cities:
    """Points are known by their place in the list, from 0, or by their keys."""
    if not isinstance(given, Iterable):
        raise ProblemError(f"read_tsp takes a file's path or a list of (x, y), not {brief(given)}")
    points = {}
    for name, point in given.items() if isinstance(given, Mapping) else enumerate(given):
        try:
            if isinstance(point, str) or not isinstance(point, Iterable):
                raise ValueError(f"{brief(point)} is no point like (x, y)")
            points[name] = tuple(map(number, point))
        except ValueError as error:
            raise ProblemError(f"city {brief(name)}: {error}") from None
        if len(points) > MOST_CITIES:
            raise ProblemError(TOO_MANY)
    if set(map(len, points.values())) not in ({2}, {3}):
        raise ProblemError("give at least one city, and all as (x, y) or all as (x, y, z)")
    return _cities(points, on_globe=False)


def find_header(lines: list[str]) -> tuple[int, str | None, list[str]] | None:
    """The line that names the coordinates: its index, its separator, and its names in lower case."""
    for at, line in islice(((at, line) for at, line in enumerate(lines) if line.strip()), _TITLE_ROWS):
        separator = _separator(line)
        try:
            names = [cell.lower() for cell in _cells(line.lstrip("#"), separator)]
        except csv.Error:
            continue
        if _axes(names, _PLANE) or _axes(names, _GLOBE):
            return at, separator, names
    return None


def read_points(text: str, path: FilePath) -> Cities:
    """With no header, a row is `x y` or `name x y`. Cities with no names are numbered from 1."""
    lines = text.split("\n")
    above, separator, header = find_header(lines) or (-1, None, [])
    points: dict[Any, Point] = {}
    marks: set[str] = set()
    for line, row in enumerate(lines[above + 1 :], above + 2):
        if not row.strip(' \t,;|"') or _REMARK.fullmatch(row.strip()):
            continue
        try:
            if not header:
                separator = _separator(row)
                header = ["name", "x", "y"][-3 if len(_cells(row, separator)) > 2 else -2 :]
            name, written = _city(_cells(row, separator), header)
            point = tuple(number(cell.replace(",", ".") if separator == ";" else cell) for cell in written)
            marks.update(mark for cell in written for mark in ".," if mark in cell)
            if len(marks) > 1:
                raise ValueError("the numbers have both points and commas: write no mark for thousands")
            if not _axes(header, _PLANE) and abs(point[1]) > 90:
                raise ValueError(f"the latitude {point[1]} is not between -90 and 90")
            name = len(points) + 1 if name is None else name
            if name in points:
                raise ValueError(f"the city {brief(name)} is given twice")
            if str(name).lower() in ("total", "totals"):
                raise ValueError(f"{brief(name)} is a sum and no city: remove the row")
            if above < 0 and re.fullmatch(r"-?\d*[.,]\d+|-\d+", str(name)):
                raise ValueError(f"{brief(name)} may be a name or a third coordinate")
            if len(points) == MOST_CITIES:
                raise ValueError(TOO_MANY)
        except (ValueError, csv.Error) as error:
            hint = "" if above >= 0 else "; a header can name the columns x, y and z, or lat and lon"
            raise FormatError(f"{error}{hint}", path, line) from None
        points[name] = point
    if not points:
        raise FormatError("there are no cities", path)
    return _cities(points, on_globe=not _axes(header, _PLANE))


def _city(cells: list[str], header: list[str]) -> tuple[Any, list[str]]:
    """Its name, if it has one, and the cells with its coordinates."""
    if len(cells) > len(header):
        raise ValueError(f"expected {len(header)} values ({', '.join(header)}), not {len(cells)}")
    cells += [""] * (len(header) - len(cells))
    axes = _axes(header, (*_PLANE, {"z"})) or _axes(header, _PLANE) or _axes(header, _GLOBE)
    if lacking := [header[at] for at in axes if not cells[at]]:
        raise ValueError(f"this row gives no {lacking[0]}")
    named = [header.index(name) for name in _NAMES if name in header]
    if 0 not in axes:
        named.append(0)
    return cells[named[0]] or None if named else None, [cells[at] for at in axes]


def _separator(line: str) -> str | None:
    return next((mark for mark in "\t;|," if mark in line), None)


def _cells(line: str, separator: str | None) -> list[str]:
    line = line.strip() if separator is None else line
    cells = [
        cell.strip() for cell in next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _axes(header: list[str], wanted: tuple[set[str], ...]) -> list[int]:
    found = [[at for at, name in enumerate(header) if name in names] for names in wanted]
    return [places[0] for places in found] if all(found) else []


def _cities(points: dict[Any, Point], on_globe: bool) -> Cities:
    distances = matrix(list(points.values()), _great_circle if on_globe else math.dist)
    measure = "kilometres over the globe" if on_globe else "straight lines"
    return Cities(list(points), distances, False, [point[:2] for point in points.values()], measure)


def _great_circle(a: Point, b: Point) -> float:
    east, north, other_east, other_north = map(math.radians, (*a, *b))
    across = math.cos(north) * math.cos(other_north) * math.sin((east - other_east) / 2) ** 2
    return 2 * _EARTH_KM * math.asin(min(1, math.sqrt(math.sin((north - other_north) / 2) ** 2 + across)))
