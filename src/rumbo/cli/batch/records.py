"""The two forms in which a batch writes its records, and reads them back: JSON Lines, and CSV or TSV."""

import csv
import io
import json
from pathlib import Path
from typing import Any

from rumbo.show import escape

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_COLUMNS = (
    "line", "query", "status", "cost", "optimal", "bound", "reason", "path", "actions", "expanded", "generated",
    "seconds", "notes", "inputs", "batch",
)  # fmt: skip
_LONGEST_CELL = (1 << 31) - 1


class JsonLines:
    header = ""

    def __init__(self, fingerprint: str):
        self.opening = f'{{"batch": "{fingerprint}", '

    def text(self, about: dict[str, Any], fields: str) -> str:
        """One record's line. `fields` is the text of a JSON object."""
        return f"{self.opening}{json.dumps(about)[1:-1]}, {fields[1:]}\n"

    def could_begin(self, piece: bytes, number: int) -> bool:
        """Whether this is the beginning of such a line, and not of somebody else's file."""
        opening = self.opening.encode()
        return piece[: len(opening)] == opening[: len(piece)]

    def record(self, line: bytes, number: int) -> dict[str, Any] | None:
        """The record on this line, with nothing in it if it is of another batch. A header gives None."""
        record: dict[str, Any] = json.loads(line) if line.startswith(self.opening.encode()) else {}
        return record


class Rows(JsonLines):
    """Each record is one line, so that a file that was cut short loses only its last."""

    def __init__(self, fingerprint: str, separator: str):
        self.fingerprint, self.separator = fingerprint, separator
        self.header = separator.join(_COLUMNS) + "\n"
        csv.field_size_limit(_LONGEST_CELL)  # a path is one cell

    def text(self, about: dict[str, Any], fields: str) -> str:
        found = json.loads(fields)
        record = {**(found.get("stats") or {}), **found, **about, "batch": self.fingerprint}
        record["query"] = record["query"].replace("\t", " ")
        record["reason"] = " ".join((record.get("reason") or "").split())
        record["inputs"] = json.dumps(about["inputs"]) if "inputs" in about else None
        for name, between in (("path", " -> "), ("actions", ", "), ("notes", "; ")):
            items = record.get(name) or []
            record[name] = (
                between.join(map(_written, items)) if any(item is not None for item in items) else None
            )
        line = io.StringIO()
        cells = (escape.spreadsheet(_written(record.get(name))) for name in _COLUMNS)
        csv.writer(line, delimiter=self.separator, lineterminator="\n").writerow(cells)
        return line.getvalue()

    def could_begin(self, piece: bytes, number: int) -> bool:
        return number > 1 or self.header.encode().startswith(piece)

    def record(self, line: bytes, number: int) -> dict[str, Any] | None:
        try:
            cells = next(csv.reader([line.decode("utf-8-sig")], delimiter=self.separator))
        except csv.Error:
            return {}
        if number == 1:
            return None if cells == list(_COLUMNS) else {}
        row = dict(zip(_COLUMNS, cells, strict=True))
        if row["batch"] != self.fingerprint:
            return {}
        inputs = {"inputs": json.loads(row["inputs"])} if row["inputs"] else {}
        return {"line": int(row["line"]), "status": row["status"], **inputs}


def _written(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def form_for(path: Path | None, fingerprint: str) -> JsonLines:
    """The form that the ending asks for. Release 0.1.0 wrote JSON under any name, and such a file goes on as JSON."""
    separator = None if path is None else _SEPARATORS.get(path.suffix.lower())
    if path is None or separator is None:
        return JsonLines(fingerprint)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(1) == b"{":
                return JsonLines(fingerprint)
    return Rows(fingerprint, separator)
