"""A sheet of a workbook, or a Parquet table, as text with tabs. So every rule for tables holds for them too."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from rumbo.core.errors import FormatError, brief
from rumbo.files.columns import listed
from rumbo.files.endings import refuse_binary
from rumbo.files.expansion import MOST_BYTES_A_BYTE, MOST_VALUES_A_BYTE, SPARE_BYTES
from rumbo.files.extras import import_extra
from rumbo.files.text import FilePath

_MOST_ROWS = 1 << 20  # of a sheet, in Excel itself
_SPARE_CELLS = 5_000_000
_BATCH_CELLS = 1 << 16
# A program that writes a workbook does not work its formulas out, and openpyxl would give such a cell as empty.
_FORMULA_WITHOUT_VALUE = rb'<c (?![^<>]*t="str")[^<>]*+><f[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>'


def sheet_text(
    content: bytes,
    path: FilePath,
    sheet: str | int | None,
    limit: int,
    how_to_choose: str,
    most_rows: int | None,
) -> tuple[bytes, str]:
    """The sheet's text, with a line for each row, and its name. A formula gives the value that was saved with it."""
    import openpyxl

    if not content.startswith(b"PK"):
        refuse_binary(content, path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(sum(part.file_size for part in archive.infolist()), content, path, limit)
            parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
            lacks_values = any(b"<f" in part and re.search(_FORMULA_WITHOUT_VALUE, part) for part in parts)
        with warnings.catch_warnings(action="ignore"):  # they are about styles, and the like
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=not lacks_values, keep_links=False
            )
            chosen = _chosen(book.worksheets, sheet, content, path, how_to_choose)
            if lacks_values:
                _refuse_formulas(chosen, content, path)
            text = io.StringIO()
            writer = csv.writer(text, delimiter="\t", lineterminator="\n")
            for row in islice(_rows(chosen, content, path), most_rows):
                writer.writerow(map(_written, row))
                _check_size(text.tell(), content, path, limit)
    except (FormatError, MemoryError):
        raise
    except (
        Exception
    ) as error:  # openpyxl lets through the errors of zipfile, of the XML parser and of its own
        raise FormatError(f"this is no whole .xlsx workbook: {brief(error)}", path) from None
    return text.getvalue().encode(errors="replace"), chosen.title


def _chosen(
    sheets: list[Any], wanted: str | int | None, content: bytes, path: FilePath, how_to_choose: str
) -> Any:
    """The sheet with this name, or with this number from 1. By default it is the only one with a table."""
    if wanted is None:
        shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        used = [sheet for sheet in shown if any(_rows(sheet, content, path))]
        if len(used) > 1:  # a sheet with one column, beside a wider one, is only a note
            used = [sheet for sheet in used if any(map(_is_wide, _rows(sheet, content, path)))] or used
        if len(used) > 1:
            names = listed([sheet.title for sheet in used])
            raise FormatError(f"the workbook has the sheets {names}: {how_to_choose}", path)
        return (used or sheets)[0]
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name = {sheet.title.casefold(): sheet for sheet in sheets} if isinstance(wanted, str) else {}
    found = {**by_number, **by_name}.get(str(wanted).casefold())
    if found is None:
        names = listed([sheet.title for sheet in sheets])
        raise FormatError(f"there is no sheet {brief(wanted)}: there are {names}, counted from 1", path)
    return found


def _refuse_formulas(sheet: Any, content: bytes, path: FilePath) -> None:
    for number, row in enumerate(_rows(sheet, content, path), 1):
        if any(isinstance(value, str) and value.startswith("=") for value in row):
            message = "the formulas were saved without their values: open the workbook in a spreadsheet, and save it"
            raise FormatError(message, path, number)


def _is_wide(row: list[Any]) -> bool:
    return len(row) - row.count(None) > 1


def _rows(sheet: Any, content: bytes, path: FilePath) -> Iterator[list[Any]]:
    """Each row is at least as wide as those above it, since a sheet does not store its last empty cells."""
    sheet.reset_dimensions()  # some programs state too small a size, and the rest would be dropped
    width = cells = 0
    for number, stored in enumerate(sheet.iter_rows(values_only=True), 1):
        row = list(stored)
        while row and row[-1] is None:
            row.pop()
        width = max(width, len(row))
        cells += max(len(stored), width if row else 0)
        if number > _MOST_ROWS or cells > _SPARE_CELLS + MOST_VALUES_A_BYTE * len(content):
            raise FormatError("the sheet has more cells than the limit for so small a file", path, number)
        yield row and row + [None] * (width - len(row))


def _written(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        value = int(value)
    return "" if value is None else " ".join(str(value).splitlines())


def parquet_text(content: bytes, path: FilePath, limit: int, most_rows: int | None) -> bytes:
    """The table under a header. An index that pandas saved comes first, as in its CSV."""
    parquet = import_extra("pyarrow.parquet", "parquet", path)
    import pyarrow
    import pyarrow.csv

    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        _check_size(sum(group.total_byte_size for group in groups), content, path, limit)
        if file.metadata.num_rows * file.metadata.num_columns > _SPARE_CELLS + MOST_VALUES_A_BYTE * len(
            content
        ):
            raise FormatError("the table has more cells than the limit for so small a file", path)
        schema = file.schema_arrow
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(range(len(schema)), key=lambda at: schema.names[at] not in index)
        names = ["" if schema.names[at].startswith("__index_level_") else schema.names[at] for at in order]
        header = io.StringIO()
        csv.writer(header, delimiter="\t", lineterminator="\n").writerow(map(_written, names))
        text = io.BytesIO()
        text.write(header.getvalue().encode())
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t")
        batches = file.iter_batches(most_rows or 1 + _BATCH_CELLS // max(len(order), 1))
        for batch in islice(batches, 1 if most_rows else None):
            columns = [_printable(batch.column(at), pyarrow) for at in order]
            pyarrow.csv.write_csv(pyarrow.record_batch(columns, names), text, options)
            _check_size(text.tell(), content, path, limit)
    except FormatError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, TypeError, AttributeError) as error:
        raise FormatError(f"this is no whole Parquet table: {brief(error)}", path) from None
    return text.getvalue()


def _printable(column: Any, pyarrow: Any) -> Any:
    """The column, or the name of its type in each row if it holds lists, or bytes such as a geometry."""
    try:
        return column.cast(pyarrow.string()) if not pyarrow.types.is_primitive(column.type) else column
    except pyarrow.ArrowException:
        return pyarrow.repeat(f"<{str(column.type)[:20]}>", len(column))


def _check_size(size: int, content: bytes, path: FilePath, limit: int) -> None:
    if size > min(limit, 5 * SPARE_BYTES + MOST_BYTES_A_BYTE * len(content)):
        raise FormatError(
            f"its {len(content):,} bytes unpack to {size:,} or more, which is past the limit. "
            "If you trust the file, save it as CSV",
            path,
        )
