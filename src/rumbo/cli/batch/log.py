"""The records that a batch writes, and resumes from."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any, TextIO

from rumbo.cli.batch.inputs import Inputs
from rumbo.cli.batch.records import form_for
from rumbo.core.errors import FormatError

_START_AFRESH = "Name another --output, or delete this one"
# Up to this many digests are repeated in every record, so that any record may be deleted and done again.
_MOST_REPEATED = 8


class Log:
    """Each record carries the batch's fingerprint, so that a file is only ever added to by its own batch.

    Its "inputs" are the digests of the other files that were read. A later digest replaces an earlier one.
    """

    def __init__(self, path: Path | None, fingerprint: str, inputs: Inputs | None):
        self.inputs = inputs
        self.digests: dict[str, str | None] | None = None
        self.path, self.form = path, form_for(None, fingerprint)
        self.done: set[int] = set()
        self.statuses: Counter[str] = Counter()
        self.file: TextIO = sys.stdout
        if path is not None:
            try:
                self.form = form_for(path, fingerprint)
                whole = self._read_back(path) if path.is_file() else None
                if inputs and self.done and (change := inputs.change_since(self.digests, path)):
                    raise FormatError(f"the batch cannot be resumed: {change}. {_START_AFRESH}", path)
                self.file = path.open("a", encoding="utf-8", newline="\n")
                if whole is not None:
                    self.file.truncate(whole)
                if not whole:
                    self.file.write(self.form.header)
            except OSError as error:
                raise FormatError(error.strerror or "cannot be written", path) from None

    def _read_back(self, path: Path) -> int:
        """Note the records that the file has, and return their size in bytes.

        A last record that was cut short does not count, so its line is done again.
        """
        size = 0
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n") and self.form.could_begin(line, number):
                    break
                try:
                    record = self.form.record(line, number)
                    if record is not None:
                        self._note(record["line"], record["status"])
                    if record is not None and "inputs" in record:
                        self.digests = self.digests or {}
                        self.digests.update(record["inputs"])
                except (ValueError, KeyError, TypeError):
                    raise FormatError(
                        "this is no result of the same batch, so it cannot be resumed: the queries, the data "
                        f"or the options differ. {_START_AFRESH}",
                        path,
                        number,
                    ) from None
                size += len(line)
        return size

    def _note(self, line: int, status: str) -> None:
        self.done.add(line)
        self.statuses[status] += 1

    def write(self, line: int, query: str, status: str, fields: str, notes: list[str] | None = None) -> None:
        """Write one record. `fields` is the text of a JSON object, which includes the status."""
        about: dict[str, Any] = {"line": line, "query": query}
        if notes:
            about["notes"] = notes
        if self.inputs is not None:
            news, self.digests = self.inputs.news(), self.digests or {}
            self.digests.update(news)
            about["inputs"] = self.digests if len(self.digests) <= _MOST_REPEATED else news
        self.file.write(self.form.text(about, fields))
        self.file.flush()
        self._note(line, status)

    def __enter__(self) -> "Log":
        return self

    def __exit__(self, *_: Any) -> None:
        if self.path is not None:
            self.file.close()
