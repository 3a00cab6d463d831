"""Cities in a table: their coordinates, or a matrix of their distances."""

import math
import re
from array import array
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.files.columns import GLOBE, PLANE, SPACE, named_axes, names_a_position
from rumbo.files.matrices import could_be_matrix, named_top, read_matrix
from rumbo.files.numbers import AmbiguousNumber, is_number, read_numbers
from rumbo.files.tables import Row, Table
from rumbo.spaces.tsp.cities import MOST_CITIES, TOO_MANY, Cities, Point, is_symmetric, number
from rumbo.spaces.tsp.points import cities_at

_NAMES = ("name", "city", "ciudad", "nombre", "place", "label", "id")
_NAME_THE_COLUMNS = "; a header can name the columns x, y and z, or lat and lon"


def read_cities(table: Table, layout: str | None, header: bool | None) -> Cities:
    if layout not in (None, "points", "distances", "matrix"):
        raise ProblemError(f"a tour's layout is points or distances, not {brief(layout)}")
    table.is_row = _is_city_with_a_mark
    if layout in ("distances", "matrix") or (layout is None and table.has_header and named_top(table) == 0):
        return _from_matrix(table, header)
    names = None if header is False else table.take_header(names_a_position)
    if names is None and layout is None:
        if named_top(table) is not None:
            return _from_matrix(table, header)
        if could_be_matrix(table) and table.width > 2 and len(table.sample) > 2:
            raise table.error(
                "this may be a matrix of distances, or a city on each row. Say which with --layout distances or "
                "--layout points (layout=)"
            )
    if names is None:
        table.skip_titles()
        table.skip(1 if header and table.sample else 0)
    return _from_points(table, names)


def _is_city_with_a_mark(cells: list[str]) -> bool:
    """Whether a line such as `#1 3 4` is a city, and no comment."""
    return len(cells) == 3 and cells[0][1:2].isalnum() and all(map(is_number, cells[-2:]))


def _from_points(table: Table, header: list[str] | None) -> Cities:
    """With no header, a row is `x y` or `name x y`. Cities with no names are numbered from 1."""
    hint = _NAME_THE_COLUMNS if header is None else ""
    rows = _rows(table)
    names = [name.lower() for name in header or (["name", "x", "y"] if len(rows[0][1]) > 2 else ["x", "y"])]
    axes = named_axes(names, SPACE) or named_axes(names, PLANE) or named_axes(names, GLOBE)
    on_globe = not named_axes(names, PLANE)
    if not axes:
        raise table.error("no columns are named x and y, or lat and lon")
    for line, cells in rows:
        if len(cells) > len(names):
            raise table.error(
                f"expected {len(names)} values ({', '.join(names)}), not {len(cells)}{hint}", line
            )
        cells += [""] * (len(names) - len(cells))
    written = [cells[at] for _, cells in rows for at in axes]
    try:
        values = dict(zip(written, read_numbers(written, table.separator, small=on_globe), strict=True))
    except AmbiguousNumber as error:
        raise table.error(error, rows[written.index(error.cell) // len(axes)][0]) from None
    name_column = next((names.index(name) for name in _NAMES if name in names), None if 0 in axes else 0)
    points: dict[Any, Point] = {}
    for line, cells in rows:
        name = (name_column is not None and cells[name_column]) or len(points) + 1
        try:
            if lacking := [names[at] for at in axes if not cells[at]]:
                raise ValueError(f"this row gives no {lacking[0]}")
            point = tuple(number(values[cells[at]], cells[at]) for at in axes)
            if on_globe and abs(point[1]) > 90:
                raise ValueError(f"the latitude {point[1]} is not between -90 and 90")
            _check_name(name, points, has_header=header is not None)
        except ValueError as error:
            raise table.error(f"{error}{hint}", line) from None
        points[name] = point
    return cities_at(points, on_globe)


def _rows(table: Table) -> list[Row]:
    rows: list[Row] = []
    for line, cells in table.rows():
        while not cells[-1]:
            cells.pop()
        if cells != ["EOF"]:
            rows.append((line, cells))
        if len(rows) > MOST_CITIES:
            raise table.error(TOO_MANY, line)
    if not rows:
        raise table.error("there are no cities")
    return rows


def _check_name(name: Any, earlier: dict[Any, Point], has_header: bool) -> None:
    if name in earlier:
        raise ValueError(f"the city {brief(name)} is given twice")
    if str(name).lower() in ("total", "totals"):
        raise ValueError(f"{brief(name)} is a sum and no city: remove the row")
    if not has_header and re.fullmatch(r"-?\d*[.,]\d+|-\d+", str(name)):
        raise ValueError(f"{brief(name)} may be a name or a third coordinate")


def _from_matrix(table: Table, header: bool | None) -> Cities:
    """A triangle stands for both ways. Cities with no names are numbered from 1, as in TSPLIB."""
    if table.width > MOST_CITIES + 1:
        raise table.error(TOO_MANY)
    matrix = read_matrix(table, header)
    count = len(matrix.values)
    names: list[Any] = matrix.sources or list(range(1, count + 1))
    columns = {name: at for at, name in enumerate(matrix.targets or names)}
    if not 0 < count <= MOST_CITIES or columns.keys() != set(names):
        raise table.error(
            TOO_MANY if count > MOST_CITIES else "the rows and the columns must name the same cities"
        )
    is_triangle = matrix.is_triangle()
    distances = array("d", [0]) * count**2
    for row, (line, values) in enumerate(zip(matrix.lines, matrix.values, strict=True)):
        for column, name in enumerate(names):
            value = values[columns[name]]
            if value is None and is_triangle:
                value = matrix.values[column][row]
            if row == column:
                continue
            try:
                if value is None or not 0 <= value < math.inf:
                    raise ValueError("a tour needs a distance of 0 or more between every two cities")
                distances[row * count + column] = number(value)
            except ValueError as error:
                raise table.error(f"from {brief(names[row])} to {brief(name)}: {error}", line) from None
    whole = all(map(float.is_integer, distances))
    return Cities(names, distances, whole, None, "a matrix of distances", is_symmetric(distances, count))
