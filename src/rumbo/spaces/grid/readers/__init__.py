"""Chooses the reader for a grid's file."""

from collections.abc import Mapping
from typing import Any

from rumbo.core.errors import FormatError
from rumbo.files.text import FilePath, format_suffix, read_text
from rumbo.spaces.grid.readers import mazes, moving_ai, tables
from rumbo.spaces.grid.readers.symbols import checked_legend
from rumbo.spaces.grid.terrain import Terrain

PICTURES = (".png", ".bmp", ".gif", ".jpg", ".jpeg", ".pbm", ".pgm", ".ppm", ".tif", ".tiff")
MAX_BYTES = 1 << 28
_SPARE_CELLS = 4_500_000  # an open table of 2,048 cells a side packs to almost nothing, and is no fault


def read_terrain(path: FilePath, legend: Mapping[Any, Any] | None) -> Terrain:
    suffix = format_suffix(path)
    if suffix in PICTURES:
        from rumbo.spaces.grid.readers.pictures import read_picture

        return read_picture(path, checked_legend(legend))
    if suffix == ".npy":
        from rumbo.spaces.grid.readers.npy import read_npy

        return read_npy(path, checked_legend(legend))
    if suffix == ".scen":
        raise FormatError(
            "this lists scenarios: read it with read_scenarios, and its map with read_grid", path
        )
    return parse_text(read_text(path, MAX_BYTES, _SPARE_CELLS), path, legend)


def parse_text(text: str, path: FilePath | None, legend: Mapping[Any, Any] | None) -> Terrain:
    text = text.replace("\r\n", "\n")
    if not text or text.isspace():
        raise FormatError("there are no cells", path)
    if moving_ai.has_header(text):
        return moving_ai.parse(text, path, checked_legend(legend))
    reader = tables if tables.separator(text) else mazes
    return reader.parse(text, path, checked_legend(legend))
