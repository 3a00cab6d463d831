"""A second table, which gives the nodes their names and positions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rumbo.core.errors import brief
from rumbo.files.columns import GLOBE, PLANE, named_axes, names_a_position, words
from rumbo.files.numbers import AmbiguousNumber, as_number, is_number, read_numbers
from rumbo.files.tables import Row, Table, read_second_table
from rumbo.files.text import FilePath
from rumbo.spaces.graph.storage.edges import Edges, pack_coordinates
from rumbo.spaces.graph.storage.names import ListedNames, Names

_KEYS = {"id", "node", "vertex", "code", "osmid", "key", "iata"}
_LABELS = {"name", "label", "city", "town", "station", "place", "title", "nombre", "ciudad", "nom"}


def add_nodes(edges: Edges, path: FilePath, encoding: str | None) -> None:
    """Add the table's labels and positions to the edges, and its nodes that no edge touches."""
    table = read_second_table(path, encoding)
    header = table.take_header(lambda cells: _is_header(cells, edges.names)) or []
    if not header:
        table.skip_titles(lambda cells: _node(cells[0], edges.names) in edges.names)
    rows = [(line, cells[:-1] if cells[-1] == ";" else cells) for line, cells in table.rows()]
    width = len(header) - (header[-1:] == [";"]) or max((len(cells) for _, cells in rows[:1]), default=0)
    for line, cells in rows:
        if any(cells[width:]):
            raise table.error(f"expected {width} columns, but this line has {len(cells)}", line)
        cells += [""] * (width - len(cells))
    plane, globe = (named_axes(header, axes) for axes in (PLANE, GLOBE))
    if not header and width > 2 and all(is_number(cell) for cell in rows[0][1][width - 2 : width]):
        plane = [width - 2, width - 1]
    others = [at for at in range(width) if at not in plane + globe]
    key = _key_column(table, header, rows, others, edges.names)
    by_node = _by_node(table, rows, key, edges.names)
    lone = [node for node in by_node if node not in edges.names]
    if lone and edges.turns is None:
        edges.names = ListedNames({node: at for at, node in enumerate([*edges.names, *lone])})
        edges.coordinates = edges.degrees = edges.streets = None
    found = []
    label = _label_column(header, rows, [at for at in others if at != key])
    if label is not None:
        edges.labels.update(
            (node, cells[label])
            for node, (_, cells) in by_node.items()
            if cells[label] and node in edges.names
        )
        found.append("names")
    if plane or globe:
        points = [_points(table, by_node, axes, axes is globe) for axes in (plane, globe) if axes]
        unplaced = [node for node in edges.names if node not in points[0]]
        if unplaced:
            edges.notes.append(f"no positions, since {brief(unplaced[0])} has none")
        else:
            packed = [pack_coordinates(map(one.get, edges.names)) for one in points]
            edges.coordinates, edges.degrees = packed[0], packed[-1] if globe else None
            found.append("positions")
    edges.notes.append(f"{' and '.join(found) or 'nodes'} from {Path(path).name}")


def _is_header(cells: list[str], names: Names) -> bool:
    if names_a_position(cells):
        return True
    if any(is_number(cell) or cell in names for cell in cells) or sum(map(bool, cells)) < 2:
        return False
    return any((_KEYS | _LABELS).intersection(words(cell).split()) for cell in cells)


def _node(cell: str, names: Names) -> Any:
    """The node that the cell spells. Some formats name their nodes by integers, and a spreadsheet may add .0."""
    if cell in names:
        return cell
    number = as_number(cell)
    if isinstance(number, float) and number.is_integer():
        number = int(number)
        cell = str(number) if str(number) in names else cell
    return number if isinstance(number, int) and not isinstance(names[0], str) else cell


def _key_column(table: Table, header: list[str], rows: list[Row], others: list[int], names: Names) -> int:
    """The column that names the most nodes. In a tie, one that is called an id wins, and then the first."""

    def merit(at: int) -> tuple[int, bool]:
        nodes = {_node(cells[at], names) for _, cells in rows}
        is_key = bool(header) and not _KEYS.isdisjoint(words(header[at]).split())
        return sum(node in names for node in nodes), is_key

    merits = {at: merit(at) for at in others}
    key = max(merits, key=merits.__getitem__, default=None)
    if key is None or not merits[key][0]:
        raise table.error(f"no column names the graph's nodes, which are such as {brief(names[0])}")
    return key


def _by_node(table: Table, rows: list[Row], key: int, names: Names) -> dict[Any, Row]:
    by_node: dict[Any, Row] = {}
    for line, cells in rows:
        if not cells[key]:
            raise table.error("this row names no node", line)
        first_line, first = by_node.setdefault(_node(cells[key], names), (line, cells))
        if first != cells:
            raise table.error(f"the node {brief(cells[key])} is on line {first_line} too", line)
    return by_node


def _label_column(header: list[str], rows: list[Row], others: Sequence[int]) -> int | None:
    if not header:
        return next((at for at in others if not is_number(rows[0][1][at])), None)
    parts = {at: set(words(header[at]).split()) for at in others}
    for wanted in ({"name", "label"}, _LABELS):
        for at in sorted(others, key=lambda at: len(parts[at])):
            if parts[at] & wanted and not parts[at] & {"id", "code"}:
                return at
    return None


def _points(table: Table, by_node: dict[Any, Row], axes: list[int], on_globe: bool) -> dict[Any, Any]:
    placed = {node: row for node, row in by_node.items() if all(row[1][at] for at in axes)}
    lines = [line for line, _ in placed.values()]
    written = [cells[at] for _, cells in placed.values() for at in axes]
    try:
        numbers = read_numbers(written, table.separator, small=on_globe)
    except AmbiguousNumber as error:
        raise table.error(error, lines[written.index(error.cell) // 2]) from None
    limits = (180, 90) if on_globe else (1e100, 1e100)
    for at, number in enumerate(numbers):
        if isinstance(number, str) or not abs(number) <= limits[at % 2]:
            what = ("longitude", "latitude")[at % 2] if on_globe else "coordinate"
            raise table.error(f"{brief(written[at])} is no {what}", lines[at // 2])
    return dict(zip(placed, zip(numbers[::2], numbers[1::2], strict=True), strict=True))
