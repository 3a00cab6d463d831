"""Chooses the reader for a grid's file."""

from collections.abc import Mapping
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.endings import PARQUET, WORKBOOK, format_of
from rumbo.files.tables import Table, read_table
from rumbo.files.text import FilePath
from rumbo.spaces.grid.readers import mazes, moving_ai, tables
from rumbo.spaces.grid.readers.symbols import checked_legend
from rumbo.spaces.grid.terrain import Terrain

MAX_BYTES = 1 << 28
_LONGEST_LEVEL = 1 << 14
_SPARE_CELLS = 4_500_000  # an open table of 2,048 cells a side packs to almost nothing, and is no fault


def read_terrain(
    path: FilePath,
    legend: Mapping[Any, Any] | None,
    layout: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Terrain:
    form = format_of(path, "grid")
    if form.reader == "scenarios":
        raise FormatError(
            "this lists scenarios: read it with read_scenarios, and its map with read_grid", path
        )
    if layout is not None and (form.reader != "pictures" or layout not in ("costs", "picture")):
        raise ProblemError(f"only a picture has a layout as a grid, costs or picture; not {brief(layout)}")
    if form.reader != "table" and (header, sheet) != (None, None):
        raise ProblemError(f"a header and a sheet are for tables, and this is {form.name}")
    if form.reader == "pictures":
        from rumbo.spaces.grid.readers.pictures import read_picture

        return read_picture(path, checked_legend(legend), layout)
    if form.reader == "npy":
        from rumbo.spaces.grid.readers.npy import read_npy

        return read_npy(path, checked_legend(legend))
    table = read_table(path, encoding, sheet, MAX_BYTES, _SPARE_CELLS)
    if form in (WORKBOOK, PARQUET):
        return tables.parse(table, checked_legend(legend), header)
    return _parse(table, legend, header)


def parse_text(text: str, path: FilePath | None, legend: Mapping[Any, Any] | None) -> Terrain:
    return _parse(Table(text.encode(errors="replace"), path), legend, None)


def _parse(table: Table, legend: Mapping[Any, Any] | None, header: bool | None) -> Terrain:
    text, path = table.text, table.path
    if not text or text.isspace():
        raise FormatError("there are no cells", path)
    if moving_ai.has_header(text):
        return moving_ai.parse(text, path, checked_legend(legend))
    if text[:100].lstrip().lower().startswith("ncols"):
        return tables.parse_esri(table, checked_legend(legend))
    if "@" in text and "@" not in (legend or ()):
        from rumbo.files.puzzles import is_sokoban

        if is_sokoban(text[:_LONGEST_LEVEL]):
            raise FormatError(
                "this is a Sokoban level, and no maze: give it to `rumbo solve` as an .xsb file", path
            )
    if header or tables.is_table(text):
        return tables.parse(table, checked_legend(legend), header)
    return mazes.parse(text, path, checked_legend(legend))
